/* Begins a run, advances its clock, and ends it. */
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include "world_state.h"

typedef struct {
    uint32_t guardians;
    /* From the root to the farthest guardian. */
    uint32_t hops;
    uint32_t mtu;
} sim_layout;

/* The boards are blank and switched off. What `layout` leaves at 0 is drawn from the seed. */
void sim_world_begin(sim_world *world, uint64_t seed, sim_layout layout, FILE *trace);
void sim_world_end(sim_world *world);

/* Handles one event, or waits until `limit_us`. False once the run has failed. */
bool sim_step(sim_world *world, uint64_t limit_us);
bool sim_wait(sim_world *world, uint32_t duration_ms);

#endif
