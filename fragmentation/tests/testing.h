/* cmocka, after the headers that it expects. */
#ifndef FRAG_TESTING_H
#define FRAG_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A number below `limit`, by SplitMix64. */
static inline uint32_t random_below(uint64_t *seed, uint32_t limit) {
    uint64_t value = *seed += 0x9E3779B97F4A7C15U;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((value ^ value >> 31) % limit);
}

#endif
