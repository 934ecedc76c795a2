/* Injects a run's faults for a while. Then everything is repaired, and the work must finish. */
#ifndef SIM_INJECTOR_H
#define SIM_INJECTOR_H

#include "world/world_state.h"

typedef struct sim_injector sim_injector;

/* One thing that goes wrong at one moment, and is undone later. */
typedef void (*sim_fault)(sim_injector *injector);

typedef struct {
    /* Unless it is lasting, each run draws its share of loss from up to what is given here. */
    sim_fault_rates rates;
    /* The independent loss never ends, and the work has to finish under it. */
    bool lasting;
    sim_fault fault;
    bool only_once;
} sim_fault_plan;

/* Who is to lose power when the next fragment goes on the air. */
typedef enum {
    SIM_VICTIM_ROOT,
    SIM_VICTIM_RELAY,
    SIM_VICTIM_SENDER,
    SIM_VICTIM_RECEIVER,
} sim_victim;

struct sim_injector {
    sim_world *world;
    sim_fault_plan faults;
    uint32_t fault_gap_ms;
    uint64_t ends_us;
    uint64_t next_spike_us;
    sim_victim victim;
};

/* Faults come `fault_gap_ms` apart on average. The run has hung if it is still going
 * `timeout_ms` after the injection ends. */
typedef struct {
    uint32_t duration_ms;
    uint32_t fault_gap_ms;
    uint32_t timeout_ms;
} sim_injector_timing;

void sim_injector_begin(sim_injector *injector, sim_world *world, const sim_fault_plan *faults,
                        sim_injector_timing timing);

#endif
