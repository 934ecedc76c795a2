/* FIPS 180-4, section 6.4. */
#include "sha512.h"

#include <string.h>

#include "primitives.h"
#include "words.h"

#define PART_SIZE 32
#define BLOCK 16

static uint64_t add(uint64_t a, uint64_t b) {
    uint32_t low = (uint32_t)a + (uint32_t)b;
    uint32_t carry = (uint32_t)bm_below(low, (uint32_t)b);
    uint32_t high = (uint32_t)(a >> 32) + (uint32_t)(b >> 32) + carry;
    return (uint64_t)high << 32 | low;
}

/* A macro, because a 64-bit shift by a variable is a branch or a call. */
#define ROTATE(x, bits) ((x) >> (bits) | (x) << (64 - (bits)))

/* The schedule keeps its last 16 words. */
static void extend(uint64_t *w, size_t round) {
    uint64_t early = w[(round - 15) % BLOCK];
    uint64_t late = w[(round - 2) % BLOCK];
    uint64_t mixed = add(ROTATE(early, 1) ^ ROTATE(early, 8) ^ early >> 7,
                         ROTATE(late, 19) ^ ROTATE(late, 61) ^ late >> 6);
    w[round % BLOCK] = add(add(w[round % BLOCK], w[(round - 7) % BLOCK]), mixed);
}

static void mix(uint64_t *v, uint64_t input) {
    const uint64_t a = v[0];
    const uint64_t e = v[4];
    uint64_t first = add(add(v[7], input), add(ROTATE(e, 14) ^ ROTATE(e, 18) ^ ROTATE(e, 41),
                                               (e & v[5]) ^ (~e & v[6])));
    uint64_t second =
        add(ROTATE(a, 28) ^ ROTATE(a, 34) ^ ROTATE(a, 39), (a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]));
    BM_UNROLLED
    for (size_t i = 7; i > 0; i--) {
        v[i] = v[i - 1];
    }
    v[4] = add(v[4], first);
    v[0] = add(first, second);
}

void bm_sha512(uint8_t out[BM_SHA512_SIZE], const uint8_t *const *parts, size_t count) {
    const size_t size = count * PART_SIZE;
    uint64_t w[BLOCK] = {[BLOCK - 1] = (uint64_t)(8 * size)};
    for (size_t i = 0; i < size; i++) {
        w[i / 8] = w[i / 8] << 8 | parts[i / PART_SIZE][i % PART_SIZE];
    }
    w[size / 8] = (uint64_t)1 << 63;

    uint64_t v[8];
    memcpy(v, bm_sha512_start, sizeof v);
    for (size_t round = 0; round < BM_SHA512_ROUNDS; round++) {
        if (round >= BLOCK) {
            extend(w, round);
        }
        mix(v, add(w[round % BLOCK], bm_sha512_constants[round]));
    }
    for (size_t i = 0; i < 8; i++) {
        v[i] = add(v[i], bm_sha512_start[i]);
        for (size_t byte = 8; byte-- > 0; v[i] >>= 8) {
            out[8 * i + byte] = (uint8_t)v[i];
        }
    }
    bm_wipe(w, sizeof w);
    bm_wipe(v, sizeof v);
}
