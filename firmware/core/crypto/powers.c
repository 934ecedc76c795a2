#include "powers.h"

#include <string.h>

#include "scalar.h"

#define SCALAR_BITS (8 * BM_SCALAR_SIZE)
#define COMB_ENTRIES ((size_t)1 << BM_COMB_TEETH)
#define LARGEST_DIGIT ((1U << BM_DIGIT_BITS) - 1)

_Static_assert((BM_COMB_TABLES * BM_COMB_TEETH * BM_COMB_SPACING) >= SCALAR_BITS,
               "the comb must cover a scalar");

static void wipe_temporaries(bm_powers *powers) {
    bm_wipe(&powers->chain[BM_DIGITS], sizeof(bm_residue));
    bm_wipe(&powers->running, sizeof powers->running);
    bm_wipe(&powers->chosen, sizeof powers->chosen);
}

/* Lim and Lee's comb: 51 multiplications and 3 squarings. */
void bm_power_of_generator(bm_modp *modp, bm_powers *powers, bm_residue *out,
                           const uint8_t *exponent) {
    const size_t words = modp->group->words;
    bool started = false;
    for (size_t column = BM_COMB_SPACING; column-- > 0;) {
        if (started) {
            bm_modp_multiply(modp, out, out, out);
        }
        for (size_t table = 0; table < BM_COMB_TABLES; table++) {
            size_t first_bit = table * BM_COMB_TEETH * BM_COMB_SPACING + column;
            bm_word entry = bm_gather_bits(exponent, first_bit, BM_COMB_SPACING, BM_COMB_TEETH);
            bm_words_select(started ? powers->chosen.words : out->words, words,
                            modp->group->comb + table * COMB_ENTRIES * words, words, COMB_ENTRIES,
                            entry);
            if (started) {
                bm_modp_multiply(modp, out, out, &powers->chosen);
            }
            started = true;
        }
    }
    wipe_temporaries(powers);
}

/* x^q = 1 exactly when x is not zero and x^(2^256) = x^189, and the chain passes every factor of
 * both sides on its way. */
bool bm_powers_prepare(bm_modp *modp, bm_powers *powers, const bm_residue *base) {
    static const bm_residue zero;
    const size_t size = modp->group->words * sizeof(bm_word);
    bm_residue *square = &powers->running;
    bm_residue *to_deficit = &powers->chosen;

    *square = *base;
    bm_modp_to_montgomery(modp, square);
    *to_deficit = *square;
    for (size_t bit = 0; bit < SCALAR_BITS; bit++) {
        if (bit % BM_DIGIT_BITS == 0) {
            powers->chain[bit / BM_DIGIT_BITS] = *square;
        }
        if (bit > 0 && bit < 8 && (BM_ORDER_DEFICIT >> bit & 1) != 0) {
            bm_modp_multiply(modp, to_deficit, to_deficit, square);
        }
        bm_modp_multiply(modp, square, square, square);
    }
    return memcmp(square->words, to_deficit->words, size) == 0 &&
           memcmp(square->words, zero.words, size) != 0;
}

/* Strikes out the first digit that equals `level` and returns its place, or BM_DIGITS if there is
 * none. */
static bm_word take_digit(uint8_t *digits, bm_word level) {
    bm_word place = BM_DIGITS;
    bm_word searching = bm_mask(1);
    for (bm_word i = 0; i < BM_DIGITS; i++) {
        bm_word found = searching & bm_mask_if_equal(digits[i], level);
        place ^= (place ^ i) & found;
        digits[i] |= (uint8_t)found;
        searching &= ~found;
    }
    return place;
}

/* Yao's method, which needs no squarings. For each level from 15 down, `running` takes in the
 * chain's entries whose digit is that level, and then the result takes in `running`; so an entry
 * ends up in the result as many times as its digit says.
 *
 * That is always 64 steps of one kind and 15 of the other, and only their order is secret. The
 * result sits at the end of the chain, so that both kinds are the same multiplication of `running`
 * by a chosen entry. It starts as a plain 1, and so comes out as a plain number. */
void bm_power_of_base(bm_modp *modp, bm_powers *powers, bm_residue *out, const uint8_t *exponent) {
    const size_t words = modp->group->words;
    bm_residue *result = &powers->chain[BM_DIGITS];
    bm_residue *chosen = &powers->chosen;
    uint8_t digits[BM_DIGITS];
    for (size_t i = 0; i < BM_DIGITS; i++) {
        digits[i] = (uint8_t)bm_gather_bits(exponent, i * BM_DIGIT_BITS, 1, BM_DIGIT_BITS);
    }
    *result = bm_plain_one;
    powers->running = modp->group->one;

    bm_word level = LARGEST_DIGIT;
    for (size_t step = 0; step < BM_DIGITS + LARGEST_DIGIT; step++) {
        bm_word place = take_digit(digits, level);
        bm_word level_done = bm_mask_if_equal(place, BM_DIGITS);
        bm_words_select(chosen->words, words, (const bm_word *)powers->chain, BM_MODP_MAX_WORDS,
                        BM_DIGITS + 1, place);
        if (step > 0) { /* at first, `running` is 1 */
            bm_modp_multiply(modp, chosen, chosen, &powers->running);
        }
        bm_words_copy_if(result->words, chosen->words, words, level_done);
        bm_words_copy_if(powers->running.words, chosen->words, words, ~level_done);
        level -= level_done & 1;
    }
    *out = *result;
    wipe_temporaries(powers);
}

void bm_power_small(bm_modp *modp, bm_powers *powers, bm_residue *value, uint32_t exponent) {
    uint32_t bit = 1;
    while (bit <= exponent / 2) {
        bit *= 2;
    }
    powers->chosen = *value;
    for (bit /= 2; bit > 0; bit /= 2) {
        bm_modp_multiply(modp, value, value, value);
        if ((exponent & bit) != 0) {
            bm_modp_multiply(modp, value, value, &powers->chosen);
        }
    }
}
