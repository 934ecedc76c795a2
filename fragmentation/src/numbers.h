/* Small arithmetic that every part needs. */
#ifndef FRAG_NUMBERS_H
#define FRAG_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

static inline uint32_t frag_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t frag_max(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline uint32_t frag_divide_up(uint32_t dividend, uint32_t divisor) {
    return dividend / divisor + (dividend % divisor != 0);
}

/* a - b, or 0 where that would be negative. */
static inline uint32_t frag_excess(uint32_t a, uint32_t b) {
    return a > b ? a - b : 0;
}

/* Order for counters that wrap. */
static inline bool frag_is_after(uint32_t a, uint32_t b) {
    return a != b && a - b < 0x80000000U;
}

#endif
