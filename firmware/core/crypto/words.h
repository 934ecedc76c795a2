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
#define BM_FOR_EACH_WORD_OF_BLOCK(i)                                                               \
    _Pragma("GCC unroll 8") for (size_t i = 0; (i) < BM_BLOCK_WORDS; (i)++)

/* All ones for 1 and zero for 0. The empty assembly keeps the compiler from seeing that there are
 * only two cases, and making a branch of them. */
static inline bm_word bm_mask(bm_word bit) {
    bm_word mask = 0 - bit;
    __asm__("" : "+r"(mask));
    return mask;
}

static inline bm_word bm_mask_if_equal(bm_word a, bm_word b) {
    bm_word difference = a ^ b;
    return bm_mask((~difference & (difference - 1)) >> (BM_WORD_BITS - 1));
}

void bm_words_from_bytes(bm_word *out, const uint8_t *big_endian, size_t count);
void bm_words_to_bytes(uint8_t *big_endian, const bm_word *a, size_t count);

/* These return the carry or the borrow. `out` may be `a` or `b`. */
bm_word bm_words_add(bm_word *out, const bm_word *a, const bm_word *b, size_t count);
bm_word bm_words_subtract(bm_word *out, const bm_word *a, const bm_word *b, size_t count);
bm_word bm_words_add_word(bm_word *sum, bm_word addend, size_t count);

/* sum[0..count) += a * block, and the block that overflows goes to `overflow`. */
void bm_words_multiply_add(bm_word *sum, bm_word *overflow, const bm_word *a, size_t count,
                           const bm_word *block);

void bm_words_copy_if(bm_word *out, const bm_word *a, size_t count, bm_word mask);

#define BM_SELECT_MAX_ENTRIES 65
/* Copies one of a table's entries, which lie `stride` words apart, by reading them all. */
void bm_words_select(bm_word *out, size_t count, const bm_word *table, size_t stride,
                     size_t entries, bm_word index);

#endif
