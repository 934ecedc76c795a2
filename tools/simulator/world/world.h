/* Everything outside the production code in one run: the boards, their computers and the clock. */
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include <stdio.h>

#include "board.h"
#include "weather.h"

#define SIM_ROOT 0U
/* The root, the guardians, and one board that does not belong. */
#define SIM_MAX_BOARDS (1 + BM_MAX_GUARDIANS + 1)
#define SIM_FAILURE_SIZE 200

/* A sweep repeats one run, and strikes each time at the next event of one kind. */
typedef enum {
    SIM_SWEEP_NOTHING,
    SIM_SWEEP_DATAGRAMS,
    SIM_SWEEP_WRITES,
} sim_sweep_kind;

typedef struct {
    sim_sweep_kind kind;
    uint64_t target;
    uint64_t passed;
    sim_tear tear;
} sim_sweep;

struct sim_world {
    sim_agenda agenda;
    sim_random random;
    sim_weather weather;
    sim_sweep sweep;
    /* Shown each datagram that goes on the air, if set. */
    void (*eavesdrop)(void *context, sim_board *sender, const sim_datagram *datagram);
    void *eavesdropper;

    uint32_t mtu;
    uint32_t hop_us;
    uint8_t mesh_secret[32];
    uint8_t link_key[MESH_KEY_SIZE];
    mesh_neighbour last_radio_address;
    /* Board 0 is the root, and 1..guardians are the guardians. */
    uint32_t guardians;
    /* How many more of them the run can do without. */
    uint32_t expendable;

    FILE *trace;
    uint32_t datagrams;
    uint32_t faults;
    uint32_t finished_ms;
    uint64_t deadline_us;
    /* What the run is waiting for, to explain a hang. */
    const char *goal;
    char failure[SIM_FAILURE_SIZE];

    /* Last, because they are large and are cleared one by one. */
    sim_board boards[SIM_MAX_BOARDS];
};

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

/* Whether this is the event that the run's sweep is to strike. */
bool sim_sweep_strikes(sim_world *world, sim_sweep_kind kind);

#define SIM_PRINTF __attribute__((format(printf, 2, 3)))

void sim_trace(sim_world *world, const char *format, ...) SIM_PRINTF;
/* Traces and counts a fault that the simulator has caused. */
void sim_fault(sim_world *world, const char *format, ...) SIM_PRINTF;
/* Ends the run: the production code has broken a promise. The first reason stands. */
void sim_fail(sim_world *world, const char *format, ...) SIM_PRINTF;

static inline bool sim_failed(const sim_world *world) {
    return world->failure[0] != '\0';
}

static inline uint64_t sim_now_us(const sim_world *world) {
    return world->agenda.now_us;
}

static inline uint64_t sim_some_time_in(sim_world *world, uint32_t least_ms, uint32_t most_ms) {
    return sim_now_us(world) + sim_between(&world->random, least_ms * 1000, most_ms * 1000);
}

static inline sim_board *sim_any_guardian(sim_world *world) {
    return &world->boards[sim_between(&world->random, 1, world->guardians)];
}

static inline sim_computer *sim_tallier(sim_world *world) {
    return &world->boards[SIM_ROOT].computer;
}

#endif
