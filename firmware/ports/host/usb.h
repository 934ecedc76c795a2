/* A pseudo-terminal in place of a board's USB port. */
#ifndef HOST_USB_H
#define HOST_USB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HOST_USB_QUEUE_SIZE 16384

typedef struct {
    int board_end;
    int folder;
    /* What the terminal has not taken yet. */
    uint8_t queue[HOST_USB_QUEUE_SIZE];
    size_t queued;
} host_usb;

/* Puts a link named "usb" to the terminal in the open folder. On failure errno says why. */
bool host_usb_plug(host_usb *usb, int folder);
void host_usb_unplug(const host_usb *usb);

/* Queues all of the bytes, or none and returns false. */
bool host_usb_write(host_usb *usb, const uint8_t *bytes, size_t size);
void host_usb_flush(host_usb *usb);
size_t host_usb_read(const host_usb *usb, uint8_t *out, size_t capacity);

#endif
