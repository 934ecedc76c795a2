/* The faults of one run: they rage for a while, then all is mended and the work must finish. */
#ifndef SIM_STORM_H
#define SIM_STORM_H

#include "world/world.h"

typedef struct sim_storm sim_storm;

/* One thing that goes wrong at one moment, and mends itself later. */
typedef void (*sim_mishap)(sim_storm *storm);

typedef struct {
    /* Unless it is lasting, each run draws its share of loss from up to what is given here. */
    sim_weather weather;
    /* The weather never clears, and the work has to finish in it. */
    bool lasting;
    sim_mishap mishap;
    bool only_once;
} sim_faults;

/* Who is to lose power when the next fragment goes on the air. */
typedef enum {
    SIM_VICTIM_ROOT,
    SIM_VICTIM_RELAY,
    SIM_VICTIM_SENDER,
    SIM_VICTIM_RECEIVER,
} sim_victim;

struct sim_storm {
    sim_world *world;
    sim_faults faults;
    uint32_t mishap_gap_ms;
    uint64_t ends_us;
    uint64_t next_spike_us;
    sim_victim victim;
};

/* Mishaps come `mishap_gap_ms` apart on average. The run has hung if it is still going
 * `patience_ms` after the storm's end. */
typedef struct {
    uint32_t duration_ms;
    uint32_t mishap_gap_ms;
    uint32_t patience_ms;
} sim_storm_timing;

void sim_storm_begin(sim_storm *storm, sim_world *world, const sim_faults *faults,
                     sim_storm_timing timing);

#endif
