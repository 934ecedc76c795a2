#include "run.h"

#include "election/election.h"
#include "transport/transport.h"
#include "world/log.h"
#include "world/world.h"

/* Every run of a sweep is this one election, up to the moment of its fault. */
#define SWEEP_SEED 1

static sim_world world;

static void play(const sim_scenario *scenario, sim_work work, uint64_t seed, sim_sweep sweep,
                 FILE *trace) {
    sim_world_begin(&world, seed, scenario->layout, trace);
    world.sweep = sweep;
    if (work == SIM_TRANSPORT) {
        sim_run_transport(&world, scenario);
    } else {
        sim_run_election(&world, scenario);
    }
    sim_world_end(&world);
}

static uint64_t variants_of(const sim_scenario *scenario) {
    return scenario->sweep == SIM_SWEEP_WRITES ? SIM_TEARS : 1;
}

uint64_t sim_sweep_length(const sim_scenario *scenario) {
    static const char *measured;
    static uint64_t events;
    if (scenario->sweep == SIM_SWEEP_NOTHING) {
        return 0;
    }
    if (measured != scenario->name) {
        sim_sweep never = {.kind = scenario->sweep, .target = UINT64_MAX};
        play(scenario, SIM_ELECTION, SWEEP_SEED, never, NULL);
        measured = scenario->name;
        events = world.sweep.passed;
    }
    return events * variants_of(scenario);
}

/* Mixes in the name, or every scenario would try the same few layouts. */
static uint64_t world_seed(const sim_scenario *scenario, sim_work work, uint64_t seed) {
    sim_random mixer = {seed};
    mixer.state = sim_draw(&mixer) + work;
    for (const char *letter = scenario->name; *letter != '\0'; letter++) {
        mixer.state = sim_draw(&mixer) + (uint8_t)*letter;
    }
    return mixer.state;
}

sim_result sim_run(const sim_scenario *scenario, sim_work work, uint64_t seed, FILE *trace) {
    uint64_t length = sim_sweep_length(scenario);
    if (length == 0) {
        play(scenario, work, world_seed(scenario, work, seed), (sim_sweep){0}, trace);
    } else {
        sim_sweep sweep = {.kind = scenario->sweep,
                           .target = seed % length / variants_of(scenario),
                           .tear = (sim_tear)(seed % variants_of(scenario))};
        play(scenario, work, SWEEP_SEED, sweep, trace);
        if (world.sweep.passed <= sweep.target) {
            sim_fail(&world, "the sweep's election did not repeat itself");
        }
    }
    sim_result result = {
        .virtual_ms = world.finished_ms, .datagrams = world.datagrams, .faults = world.faults};
    memcpy(result.failure, world.failure, sizeof result.failure);
    return result;
}
