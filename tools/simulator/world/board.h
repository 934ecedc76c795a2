/* One virtual board: its power, its processor's time, and the parts plugged into it. */
#ifndef SIM_BOARD_H
#define SIM_BOARD_H

#include "agenda.h"
#include "computer.h"
#include "fiber.h"
#include "line.h"
#include "node.h"
#include "radio.h"
#include "random.h"
#include "storage.h"

typedef struct sim_world sim_world;

/* What a board runs. `step` returns how long it may rest if nothing arrives. */
typedef struct {
    void (*start)(sim_board *board);
    uint32_t (*step)(sim_board *board);
} sim_program;

struct sim_board {
    sim_world *world;
    uint32_t number;
    const sim_program *program;
    void *program_context;
    /* In the mesh; 0 until the run knows it. */
    frag_address address;

    bool powered;
    bool gone;
    uint32_t boots;
    uint32_t clock_offset_ms;
    sim_random entropy;
    bool button_down;
    bm_light light;

    sim_alarm alarm;
    bool resting;
    uint64_t stalled_until_us;
    uint32_t steps_without_rest;

    sim_radio radio;
    sim_line line;
    sim_computer computer;
    sim_storage storage;

    /* Not cleared for a new run: a board starts with whatever its RAM happens to hold. */
    bm_port port;
    bm_node node;
    sim_fiber fiber;
};

void sim_board_init(sim_board *board, sim_world *world, uint32_t number);

/* Each does nothing if the board is already so, and a board that is gone stays off. */
void sim_board_switch_on(sim_board *board);
void sim_board_switch_off(sim_board *board);

/* Switches it off now, and on again a little later. Not from the board's own code. */
void sim_board_cut_power(sim_board *board);
/* The same, at a later time and from anywhere. */
void sim_board_cut_power_at(sim_board *board, uint64_t due_us);

/* Switches it off for good. Its children find new parents. */
void sim_board_remove(sim_board *board);

/* Something has arrived: ends the board's rest, but not its work. */
void sim_board_nudge(sim_board *board);

/* From the board's own code: the world goes on for this long while the board does not. */
void sim_board_spend(sim_board *board, uint32_t duration_us);

/* The board whose code is running, or NULL. */
sim_board *sim_board_running(void);

uint32_t sim_board_now_ms(const sim_board *board);

#endif
