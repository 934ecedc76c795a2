/* Seeded randomness (SplitMix64). Every choice in a run comes from here, so a seed replays it. */
#ifndef SIM_RANDOM_H
#define SIM_RANDOM_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t state;
} sim_random;

static inline uint64_t sim_draw(sim_random *random) {
    uint64_t value = random->state += UINT64_C(0x9E3779B97F4A7C15);
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

/* Both ends are included. */
static inline uint32_t sim_between(sim_random *random, uint32_t least, uint32_t most) {
    return least + (uint32_t)(sim_draw(random) % ((uint64_t)most - least + 1));
}

static inline bool sim_chance(sim_random *random, uint32_t percent) {
    return percent > 0 && sim_between(random, 1, 100) <= percent;
}

static inline void sim_fill(sim_random *random, uint8_t *out, size_t size) {
    uint64_t value = 0;
    for (; size > sizeof value; out += sizeof value, size -= sizeof value) {
        value = sim_draw(random);
        memcpy(out, &value, sizeof value);
    }
    value = sim_draw(random);
    memcpy(out, &value, size);
}

#endif
