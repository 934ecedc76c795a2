/* The computer on a board's USB port: the tallier at the root, and a holder's at a guardian. */
#ifndef SIM_COMPUTER_H
#define SIM_COMPUTER_H

#include "agenda.h"
#include "mesh_terminal.h"

typedef struct sim_board sim_board;
typedef struct sim_computer sim_computer;

struct sim_computer {
    sim_board *board;
    /* The program on it: sends and takes messages, and returns how long it may rest. */
    uint32_t (*serve)(sim_computer *computer, frag_endpoint *endpoint);
    void *program_context;

    bool plugged_in;
    uint32_t boots;
    mesh_terminal *terminal;
    sim_alarm alarm;
};

void sim_computer_init(sim_computer *computer, sim_board *board);

/* Starts its terminal afresh, whether or not it was plugged in. */
void sim_computer_plug_in(sim_computer *computer);
void sim_computer_unplug(sim_computer *computer);

/* Has it look at once for something to do. */
void sim_computer_nudge(sim_computer *computer);

void sim_computer_input(sim_computer *computer, const uint8_t *bytes, size_t size);

uint32_t sim_computer_now_ms(const sim_computer *computer);

#endif
