/* Unsigned numbers as arrays of words, least significant first. No branch and no address here
 * depends on a number's value. */
#ifndef BM_WORDS_H
#define BM_WORDS_H

#include <stddef.h>
#include <stdint.h>

/* BM_NARROW_WORDS gives a 64-bit host the boards' arithmetic, for tests. */
#if defined(__SIZEOF_INT128__) && !defined(BM_NARROW_WORDS)
typedef uint64_t bm_word;
__extension__ typedef unsigned __int128 bm_double_word;
#define BM_WORD_BITS 64
#define BM_WORDS_OF_64_BITS(value) value##U
#else
typedef uint32_t bm_word;
typedef uint64_t bm_double_word;
#define BM_WORD_BITS 32
#define BM_WORDS_OF_64_BITS(value) (bm_word)(value##ULL), (bm_word)(value##ULL >> 32)
#endif

/* A block is 256 bits: a scalar, the run of ones at each end of p, and as much of a factor as
 * stays in registers. Every `count` below is a whole number of blocks. */
#define BM_BLOCK_WORDS (256 / BM_WORD_BITS)

/* Goes before a loop of at most 32 turns, to have it written out in full. */
#define BM_UNROLLED _Pragma("GCC unroll 32")

/* 1 if a < b, else 0. GCC makes a branch of that on Xtensa, which gets min(max(a, b) - a, 1). */
static inline bm_word bm_below(bm_word a, bm_word b) {
#ifdef __XTENSA__
    bm_word larger;
    bm_word below;
    __asm__("maxu %0, %1, %2" : "=r"(larger) : "r"(a), "r"(b));
    __asm__("minu %0, %1, %2" : "=r"(below) : "r"(larger - a), "r"(1));
    return below;
#else
    return a < b;
#endif
}

/* All ones for 1 and zero for 0. The empty assembly keeps the compiler from seeing that there are
 * only two cases, and making a branch of them. */
static inline bm_word bm_mask(bm_word bit) {
    bm_word mask = 0 - bit;
    __asm__("" : "+r"(mask));
    return mask;
}

static inline bm_word bm_mask_if_equal(bm_word a, bm_word b) {
    return bm_mask(bm_below(a ^ b, 1));
}

/* a * b + addend + *carry always fits two words. Returns the low one and leaves the high one. */
static inline bm_word bm_multiply_step(bm_word a, bm_word b, bm_word addend, bm_word *carry) {
    bm_double_word product = (bm_double_word)a * b;
    bm_word high = (bm_word)(product >> BM_WORD_BITS);
    bm_word low = (bm_word)product + addend;
    high += bm_below(low, addend);
    low += *carry;
    *carry = high + bm_below(low, *carry);
    return low;
}

void bm_words_from_bytes(bm_word *out, const uint8_t *big_endian, size_t count);
void bm_words_to_bytes(uint8_t *big_endian, const bm_word *a, size_t count);

/* Gathers `count` bits of a big-endian block, `spacing` apart. */
bm_word bm_gather_bits(const uint8_t *scalar, size_t first, size_t spacing, size_t count);

/* These take and return a carry or a borrow. `out` may be `a` or `b`. */
bm_word bm_words_add(bm_word *out, const bm_word *a, const bm_word *b, size_t count, bm_word carry);
bm_word bm_words_subtract(bm_word *out, const bm_word *a, const bm_word *b, size_t count,
                          bm_word borrow);
bm_word bm_words_add_word(bm_word *sum, bm_word addend, size_t count);

/* Two's complement, under a mask. */
void bm_words_negate_if(bm_word *value, size_t count, bm_word mask);

/* sum[0..count) += a * block, and the block that overflows goes to `overflow`. */
void bm_words_multiply_add(bm_word *sum, bm_word *overflow, const bm_word *a, size_t count,
                           const bm_word *block);

void bm_words_copy_if(bm_word *out, const bm_word *a, size_t count, bm_word mask);

/* Copies one of a table's entries, which lie `stride` words apart, by reading them all. `count` is
 * an even number of blocks. */
void bm_words_select(bm_word *out, size_t count, const bm_word *table, size_t stride,
                     size_t entries, bm_word index);

#endif
