/* One run: a scenario, one kind of work and a seed. The same three always give the same result. */
#ifndef SIM_RUN_H
#define SIM_RUN_H

#include "scenarios/scenario.h"

typedef struct {
    /* Empty if every promise was kept. */
    char failure[SIM_FAILURE_SIZE];
    uint32_t virtual_ms;
    uint32_t datagrams;
    uint32_t faults;
} sim_result;

/* `trace` may be NULL. */
sim_result sim_run(const sim_scenario *scenario, sim_work work, uint64_t seed, FILE *trace);

/* How many consecutive seeds make up the scenario's whole sweep; 0 if it is none. */
uint64_t sim_sweep_length(const sim_scenario *scenario);

#endif
