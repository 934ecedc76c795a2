/* A run's trace, its count of injected faults, and its failure. */
#ifndef SIM_LOG_H
#define SIM_LOG_H

#include "world_state.h"

#define SIM_PRINTF __attribute__((format(printf, 2, 3)))

void sim_trace(sim_world *world, const char *format, ...) SIM_PRINTF;
/* Traces and counts a fault that the simulator has caused. */
void sim_log_fault(sim_world *world, const char *format, ...) SIM_PRINTF;
/* Ends the run: the production code has broken a promise. The first reason stands. */
void sim_fail(sim_world *world, const char *format, ...) SIM_PRINTF;

static inline bool sim_failed(const sim_world *world) {
    return world->failure[0] != '\0';
}

#endif
