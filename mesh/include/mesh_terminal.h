/* The computer's end of a board's serial line. No I/O, no heap, no clock.
 *
 * It speaks as MESH_USB_HOST to MESH_USB_BOARD, and as MESH_TALLIER to every other address. */
#ifndef MESH_TERMINAL_H
#define MESH_TERMINAL_H

#include "mesh_station.h"

/* Room for any frame. */
#define MESH_TERMINAL_OUTPUT_SIZE 1400

typedef struct mesh_terminal mesh_terminal;

size_t mesh_terminal_size(void);

/* `memory` holds mesh_terminal_size() bytes, aligned as by malloc. `boot_id` is fresh and random.
 */
mesh_terminal *mesh_terminal_init(void *memory, uint32_t boot_id);

void mesh_terminal_input(mesh_terminal *terminal, uint32_t now_ms, const uint8_t *bytes,
                         size_t size);

/* Writes the next frame that is due. 0 when there is none. */
size_t mesh_terminal_output(mesh_terminal *terminal, uint32_t now_ms,
                            uint8_t out[MESH_TERMINAL_OUTPUT_SIZE]);

/* How long until mesh_terminal_output has work, if nothing else happens. */
uint32_t mesh_terminal_idle_ms(const mesh_terminal *terminal, uint32_t now_ms);

/* Whether a board has been heard in the last three seconds. */
bool mesh_terminal_connected(const mesh_terminal *terminal, uint32_t now_ms);

/* NULL until a board has told its MTU. A board with another MTU starts the endpoint afresh, and
 * what was on its way then has no outcome. */
frag_endpoint *mesh_terminal_endpoint(mesh_terminal *terminal);

/* 0 until a board has told it. */
uint32_t mesh_terminal_mtu(const mesh_terminal *terminal);

/* The line's counters by index. NULL past the last. */
const char *mesh_terminal_counter(const mesh_terminal *terminal, size_t index, uint32_t *value);

#endif
