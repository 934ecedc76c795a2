#include "modp.h"

#include <string.h>

#define BLOCK BM_BLOCK_WORDS
#define MULTIPLICATIONS_PER_BREATH 8

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ || BM_WORD_BITS == 32,
               "the two views of a bm_residue must be the same number");

void bm_modp_begin(bm_modp *modp, const bm_modp_group *group, const bm_crypto_hooks *hooks) {
    const bm_accelerator *unit = hooks->accelerator;
    bool held = unit != NULL && group->words == BM_MODP_MAX_WORDS &&
                unit->acquire(group->prime.for_accelerator, group->r_squared.for_accelerator);
    modp->group = group;
    modp->hooks = hooks;
    modp->accelerator = held ? unit : NULL;
}

static void release_accelerator(bm_modp *modp) {
    if (modp->accelerator != NULL) {
        modp->accelerator->release();
        modp->accelerator = NULL;
    }
}

void bm_modp_end(bm_modp *modp) {
    release_accelerator(modp);
    bm_wipe(&modp->scratch, sizeof modp->scratch);
}

/* out = wide / R mod p, by adding the multiple m * p that clears the low half of `wide`.
 *
 * With B = 2^256, p = R - R/B + middle * B - 1. It is -1 mod B, so each block of m is simply the
 * block to be cleared, and stays where it is. Only `middle` needs multiplying: the terms R - R/B
 * are an addition and a subtraction of m. */
static void reduce(const bm_modp_group *group, bm_word *out, bm_word *wide) {
    const size_t words = group->words;
    const size_t middle_words = words - 2 * BLOCK;
    bm_word *upper = wide + words;

    /* Step i overflows into the block that m's block i is subtracted from. Both are collected in
     * `out` and applied at the end, but for step 0, whose target is m's own last block. */
    bm_word *last = upper - BLOCK;
    bm_word first_overflow[BLOCK];
    bm_words_multiply_add(wide + BLOCK, first_overflow, group->middle.words, middle_words, wide);
    bm_word carry = bm_words_add(last, last, first_overflow, BLOCK);
    bm_word borrow = bm_words_subtract(last, last, wide, BLOCK);
    for (size_t i = BLOCK; i < words; i += BLOCK) {
        bm_words_multiply_add(wide + i + BLOCK, out + i - BLOCK, group->middle.words, middle_words,
                              wide + i);
    }
    memset(out + words - BLOCK, 0, BLOCK * sizeof *out);

    /* m - m/B - borrow is not negative: a borrow means that m is not zero. */
    bm_word excess = bm_words_add(upper, upper, out, words);
    excess += bm_words_add_word(upper, carry, words);
    excess += bm_words_add(upper, upper, wide, words);
    memcpy(out, wide + BLOCK, (words - BLOCK) * sizeof *out);
    bm_words_add_word(out, borrow, words);
    excess -= bm_words_subtract(upper, upper, out, words);

    bm_word below_prime = bm_words_subtract(out, upper, group->prime.words, words) - excess;
    bm_words_copy_if(out, upper, words, bm_mask(below_prime));
}

/* A unit that reports a failure is let go, and software finishes the run. */
static bool accelerate(bm_modp *modp, bm_residue *out, const bm_residue *a, const bm_residue *b) {
    bm_residue *product = &modp->scratch.accelerated;
    if (modp->accelerator != NULL &&
        modp->accelerator->multiply(product->for_accelerator, a->for_accelerator,
                                    b->for_accelerator)) {
        *out = *product;
        return true;
    }
    release_accelerator(modp);
    return false;
}

void bm_modp_multiply(bm_modp *modp, bm_residue *out, const bm_residue *a, const bm_residue *b) {
    if (!accelerate(modp, out, a, b)) {
        bm_word *wide = modp->scratch.wide;
        bm_product(wide, a->words, b->words, modp->group->words, modp->scratch.karatsuba);
        reduce(modp->group, out->words, wide);
    }
    if (++modp->multiplications % MULTIPLICATIONS_PER_BREATH == 0 && modp->hooks->breathe != NULL) {
        modp->hooks->breathe(modp->hooks->context);
    }
}

void bm_modp_to_montgomery(bm_modp *modp, bm_residue *value) {
    bm_modp_multiply(modp, value, value, &modp->group->r_squared);
}

void bm_modp_from_montgomery(bm_modp *modp, bm_residue *value) {
    static const bm_residue plain_one = {{1}};
    bm_modp_multiply(modp, value, value, &plain_one);
}
