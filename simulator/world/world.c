#include "world.h"

#include "board.h"
#include "log.h"
#include "radio.h"

#define LEAST_HOP_US 2000U
#define MOST_HOP_US 12000U

static uint32_t depth_of(const sim_board *board) {
    uint32_t depth = 0;
    for (; board->radio.home != NULL; board = board->radio.home) {
        depth++;
    }
    return depth;
}

/* A chain of `hops` guardians, and the others anywhere that makes the tree no deeper. */
static void grow_tree(sim_world *world, uint32_t hops) {
    for (uint32_t number = 1; number <= world->guardians; number++) {
        sim_board *parent = &world->boards[number - 1];
        if (number > hops) {
            do {
                parent = &world->boards[sim_between(&world->random, 0, number - 1)];
            } while (depth_of(parent) >= hops);
        }
        sim_radio_rehome(&world->boards[number], parent);
    }
}

static uint32_t draw_mtu(sim_random *random) {
    if (sim_chance(random, 60)) {
        return MESH_MTU_DEFAULT;
    }
    return sim_chance(random, 50) ? MESH_MTU_MIN
                                  : sim_between(random, MESH_MTU_MIN, MESH_MTU_DEFAULT);
}

void sim_world_begin(sim_world *world, uint64_t seed, sim_layout layout, FILE *trace) {
    memset(world, 0, offsetof(sim_world, boards));
    sim_random *random = &world->random;
    random->state = seed;
    world->trace = trace;
    world->deadline_us = SIM_NEVER;
    world->guardians = layout.guardians != 0 ? layout.guardians : sim_between(random, 2, 4);
    world->mtu = layout.mtu != 0 ? layout.mtu : draw_mtu(random);
    world->hop_us = sim_between(random, LEAST_HOP_US, MOST_HOP_US);
    sim_fill(random, world->mesh_secret, sizeof world->mesh_secret);
    bm_hash_of(world->link_key, "link key", world->mesh_secret, sizeof world->mesh_secret);
    for (uint32_t number = 0; number <= world->guardians + 1; number++) {
        sim_board_init(&world->boards[number], world, number);
    }
    uint32_t hops = layout.hops != 0 ? layout.hops : sim_between(random, 2, 3);
    grow_tree(world, hops);
    sim_trace(world, "%u guardians, MTU %u, %u us a hop", world->guardians, world->mtu,
              world->hop_us);
}

void sim_world_end(sim_world *world) {
    world->finished_ms = (uint32_t)(sim_now_us(world) / 1000);
    sim_event_queue_clear(&world->events);
}

bool sim_step(sim_world *world, uint64_t limit_us) {
    if (sim_now_us(world) >= world->deadline_us) {
        sim_fail(world, "hang: still waiting for %s", world->goal);
    }
    if (!sim_failed(world)) {
        sim_event_queue_step(&world->events,
                             limit_us < world->deadline_us ? limit_us : world->deadline_us);
    }
    return !sim_failed(world);
}

bool sim_wait(sim_world *world, uint32_t duration_ms) {
    uint64_t end_us = sim_now_us(world) + sim_us(duration_ms);
    while (sim_now_us(world) < end_us && sim_step(world, end_us)) {
    }
    return !sim_failed(world);
}
