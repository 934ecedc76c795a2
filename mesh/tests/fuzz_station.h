/* A station for the fuzzers, and a reader that cuts their input into steps. */
#ifndef MESH_FUZZ_STATION_H
#define MESH_FUZZ_STATION_H

#include <stdlib.h>

#include "mesh_station_state.h"

#define FUZZ_PARENT ((mesh_neighbour)1)
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* Each step is a byte of choices, a byte of time, two bytes of size, and then that many bytes. */
typedef struct {
    uint8_t choices;
    uint32_t delay_ms;
    const uint8_t *bytes;
    size_t size;
} fuzz_step;

extern const uint8_t fuzz_key[MESH_KEY_SIZE];

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes the next step off the input. */
bool fuzz_next_step(fuzz_step *step, const uint8_t **data, size_t *size);

/* A fresh station that requires all it sends to be well formed. `choices` picks the role, the MTU
 * and whether the hop to its parent is lossy. */
mesh_station *fuzz_station(uint8_t choices);

#endif
