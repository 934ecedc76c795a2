#include "product.h"

#include <stdbool.h>

/* At this size another split costs more in additions than it saves in products. */
#define LEAF_WORDS 16

static void multiply_leaf(bm_word *out, const bm_word *a, const bm_word *b) {
    BM_UNROLLED
    for (size_t i = 0; i < LEAF_WORDS; i++) {
        out[i] = 0;
    }
    for (size_t i = 0; i < LEAF_WORDS; i += BM_BLOCK_WORDS) {
        bm_words_multiply_add(out + i, out + i + LEAF_WORDS, a, LEAF_WORDS, b + i);
    }
}

/* Each product of two different words is made once, and their sum is doubled. */
static void square_leaf(bm_word *restrict out, const bm_word *restrict a) {
    bm_word cross[2 * LEAF_WORDS] = {0};
    BM_UNROLLED
    for (size_t row = 0; row < LEAF_WORDS - 1; row++) {
        bm_word carry = 0;
        BM_UNROLLED
        for (size_t i = row + 1; i < LEAF_WORDS; i++) {
            cross[row + i] = bm_multiply_step(a[row], a[i], cross[row + i], &carry);
        }
        cross[row + LEAF_WORDS] = carry;
    }

    bm_word shifted_out = 0;
    bm_word carry = 0;
    BM_UNROLLED
    for (size_t i = 0; i < LEAF_WORDS; i++) {
        bm_word low = cross[2 * i] << 1 | shifted_out;
        bm_word high = cross[2 * i + 1] << 1 | cross[2 * i] >> (BM_WORD_BITS - 1);
        shifted_out = cross[2 * i + 1] >> (BM_WORD_BITS - 1);
        out[2 * i] = bm_multiply_step(a[i], a[i], low, &carry);
        out[2 * i + 1] = high + carry;
        carry = bm_below(high + carry, carry);
    }
}

/* out = |low half - high half|. Returns 1 if the difference was negative. */
static bm_word distance_of_halves(bm_word *out, const bm_word *a, size_t half) {
    bm_word negative = bm_words_subtract(out, a, a + half, half, 0);
    bm_words_negate_if(out, half, bm_mask(negative));
    return negative;
}

static inline bm_word add_counting_carry(bm_word a, bm_word b, bm_word *carries) {
    *carries += bm_below(a + b, b);
    return a + b;
}

/* `out` holds the two outer products, as four quarters. This adds both of them one quarter up, with
 * `inner`, negated under the mask. Both middle quarters gain the sum of the two, so it is made once
 * and they advance side by side. */
static void add_middle_term(bm_word *out, const bm_word *inner, size_t quarter, bm_word negate) {
    bm_word *second = out + quarter;
    bm_word *third = second + quarter;
    bm_word *fourth = third + quarter;
    bm_word second_carry = negate & 1;
    bm_word third_carry = 0;
    for (size_t start = 0; start < quarter; start += BM_BLOCK_WORDS) {
        BM_UNROLLED
        for (size_t word = 0; word < BM_BLOCK_WORDS; word++) {
            const size_t i = start + word;
            bm_word shared_carry = 0;
            bm_word shared = add_counting_carry(second[i], third[i], &shared_carry);

            bm_word carries = shared_carry;
            bm_word sum = add_counting_carry(shared, second_carry, &carries);
            sum = add_counting_carry(sum, out[i], &carries);
            second[i] = add_counting_carry(sum, inner[i] ^ negate, &carries);
            second_carry = carries;

            carries = shared_carry;
            sum = add_counting_carry(shared, third_carry, &carries);
            sum = add_counting_carry(sum, fourth[i], &carries);
            third[i] = add_counting_carry(sum, inner[quarter + i] ^ negate, &carries);
            third_carry = carries;
        }
    }
    third_carry += bm_words_add_word(third, second_carry, quarter);
    bm_words_add_word(fourth, third_carry - (negate & 1), quarter);
}

/* Karatsuba: the middle term a0*b1 + a1*b0 is a0*b0 + a1*b1 - (a0 - a1)(b0 - b1). */
void bm_product(bm_word *out, const bm_word *a, const bm_word *b, size_t count, bm_word *scratch) {
    const bool squaring = a == b;
    if (count == LEAF_WORDS) {
        squaring ? square_leaf(out, a) : multiply_leaf(out, a, b);
        return;
    }
    const size_t half = count / 2;
    bm_word *inner = scratch;
    bm_word *deeper = scratch + count;

    /* The distances borrow `out` until the outer products need it. */
    bm_word *a_distance = out;
    bm_word *b_distance = squaring ? out : out + half;
    bm_word a_negative = distance_of_halves(a_distance, a, half);
    bm_word b_negative = squaring ? a_negative : distance_of_halves(b_distance, b, half);
    bm_product(inner, a_distance, b_distance, half, deeper);
    bm_product(out, a, b, half, deeper);
    bm_product(out + count, a + half, b + half, half, deeper);

    add_middle_term(out, inner, half, bm_mask_if_equal(a_negative, b_negative));
}
