/* The serial line between a board and the computer on its USB port. */
#ifndef SIM_LINE_H
#define SIM_LINE_H

#include "world_state.h"

/* The line's part of mesh_io. The context is the board. */
bool sim_line_write(void *context, const uint8_t *bytes, size_t size);
size_t sim_line_read(void *context, uint8_t *out, size_t capacity);

void sim_line_print_boot_text(sim_board *board);

/* The computer's end. It writes one frame at a time, when there is room for any frame. */
bool sim_line_has_room_to_board(const sim_board *board);
void sim_line_write_to_board(sim_board *board, const uint8_t *bytes, size_t size);

#endif
