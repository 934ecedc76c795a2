#include "repeats.h"

#include "bytes.h"

/* A longer silence is an outage, or a board that is busy, and copies would not have helped. */
#define LONGEST_RUN 5U

mesh_hop_history mesh_history_add(mesh_hop_history history, uint32_t unanswered) {
    uint32_t run = mesh_min(unanswered, LONGEST_RUN);
    return (history << run | ((1U << run) - 1)) << 1;
}

uint8_t mesh_repeats_for(mesh_hop_history history) {
    /* Of 32 round trips, a loss of 10% each way fails 6, 20% fails 12, 30% 16 and 40% 20. */
    static const uint8_t least_failures[MESH_MOST_REPEATS] = {12, 17, 21};
    uint8_t repeats = 0;
    while (repeats < MESH_MOST_REPEATS && __builtin_popcount(history) >= least_failures[repeats]) {
        repeats++;
    }
    return repeats;
}
