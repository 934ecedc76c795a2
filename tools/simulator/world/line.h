/* The serial line between a board and the computer on its USB port. */
#ifndef SIM_LINE_H
#define SIM_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIM_LINE_BUFFER_SIZE 4096U

typedef struct sim_board sim_board;

typedef struct {
    /* Open at both ends, and carrying nothing. */
    bool dead;
    uint64_t to_board_busy_until_us;
    uint64_t to_computer_busy_until_us;
    size_t waiting;
    uint8_t received[SIM_LINE_BUFFER_SIZE];
} sim_line;

/* The line's part of mesh_io. The context is the board. */
bool sim_line_write(void *context, const uint8_t *bytes, size_t size);
size_t sim_line_read(void *context, uint8_t *out, size_t capacity);

void sim_line_print_boot_text(sim_board *board);

/* The computer's end. It writes one frame at a time, when there is room for any frame. */
bool sim_line_has_room_to_board(const sim_board *board);
void sim_line_write_to_board(sim_board *board, const uint8_t *bytes, size_t size);

#endif
