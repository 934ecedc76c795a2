#include "modp.h"

#define BLOCK BM_BLOCK_WORDS
#define MULTIPLICATIONS_PER_YIELD 8

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ || BM_WORD_BITS == 32,
               "the two views of a bm_residue must be the same number");

const bm_residue bm_plain_one = {{1}};

void bm_modp_begin(bm_modp *modp, const bm_modp_group *group, const bm_crypto_hooks *hooks) {
    const bm_accelerator *unit = hooks->accelerator;
    bool held = unit != NULL && group->words == BM_MODP_MAX_WORDS &&
                unit->acquire(group->prime.for_accelerator);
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
 * With B = 2^256, p = R - R/B + middle * B - 1. That is -1 mod B, so each block of m is simply the
 * block to be cleared, and stays where it is. Only `middle` needs multiplying; m * R is an addition
 * and m * R/B a subtraction. */
static void reduce(const bm_modp_group *group, bm_word *out, bm_word *wide) {
    const size_t words = group->words;
    const size_t rest = words - BLOCK;
    const bm_word *middle = group->middle.words;
    const bm_word *m = wide;
    bm_word *upper = wide + words;
    bm_word *overflows = out;

    /* What the first block of m adds and subtracts reaches its last block, and so cannot wait. */
    bm_words_multiply_add(wide + BLOCK, overflows, middle, rest - BLOCK, m);
    bm_word carry = bm_words_add(wide + rest, wide + rest, overflows, BLOCK, 0);
    bm_word borrow = bm_words_subtract(wide + rest, wide + rest, m, BLOCK, 0);
    for (size_t i = BLOCK; i < words; i += BLOCK) {
        bm_words_multiply_add(wide + i + BLOCK, overflows + i - BLOCK, middle, rest - BLOCK, m + i);
    }

    /* The rest lands in the upper half: the overflows, and m - m/B, which is not negative. */
    carry = bm_words_add(upper, upper, overflows, rest, carry);
    carry = bm_words_add_word(upper + rest, carry, BLOCK);
    static const bm_word zero[BLOCK];
    borrow = bm_words_subtract(out, m, m + BLOCK, rest, borrow);
    bm_words_subtract(out + rest, m + rest, zero, BLOCK, borrow);
    carry += bm_words_add(upper, upper, out, words, 0);

    bm_word below_prime = bm_words_subtract(out, upper, group->prime.words, words, 0) - carry;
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
    if (++modp->multiplications % MULTIPLICATIONS_PER_YIELD == 0 && modp->hooks->yield != NULL) {
        modp->hooks->yield(modp->hooks->context);
    }
}

void bm_modp_to_montgomery(bm_modp *modp, bm_residue *value) {
    bm_modp_multiply(modp, value, value, &modp->group->r_squared);
}

void bm_modp_from_montgomery(bm_modp *modp, bm_residue *value) {
    bm_modp_multiply(modp, value, value, &bm_plain_one);
}
