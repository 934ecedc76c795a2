/* The cable to the computer: UART 0 behind a USB bridge, or the chip's own USB-Serial-JTAG. A board
 * may be wired either way, or have a socket for each, so it answers on the one it last heard. */
#ifndef SERIAL_LINE_H
#define SERIAL_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "esp_err.h"

esp_err_t serial_line_start(void);

bool serial_line_write(void *context, const uint8_t *bytes, size_t size);
size_t serial_line_read(void *context, uint8_t *out, size_t capacity);

#endif
