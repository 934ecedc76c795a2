/* A chip's big-number unit, as the arithmetic sees it. */
#ifndef BM_ACCELERATOR_H
#define BM_ACCELERATOR_H

#include <stdbool.h>
#include <stdint.h>

#define BM_ACCELERATOR_WORDS 128

/* Numbers are BM_ACCELERATOR_WORDS words, least significant first, below the modulus. */
typedef struct {
    /* Takes the unit for a run of multiplications. */
    bool (*acquire)(const uint32_t *modulus);
    /* out = a * b / 2^4096 mod the modulus. `out` may be `a` or `b`. */
    bool (*multiply)(uint32_t *out, const uint32_t *a, const uint32_t *b);
    void (*release)(void);
} bm_accelerator;

#endif
