#include "field.h"

#include "primitives.h"

#define WORDS BM_BLOCK_WORDS
#define DIGIT_BITS 4
#define DIGIT_VALUES (1U << DIGIT_BITS)

/* For value + carry * 2^256 below twice the prime. `value` is not `out`. */
static void reduce_once(const bm_field *field, bm_number *out, const bm_word *value,
                        bm_word carry) {
    bm_word borrow = bm_words_subtract(out->words, value, field->prime, WORDS, 0);
    bm_words_copy_if(out->words, value, WORDS, bm_mask(borrow & ~carry));
}

void bm_field_add(const bm_field *field, bm_number *out, const bm_number *a, const bm_number *b) {
    bm_word sum[WORDS];
    reduce_once(field, out, sum, bm_words_add(sum, a->words, b->words, WORDS, 0));
}

void bm_field_subtract(const bm_field *field, bm_number *out, const bm_number *a,
                       const bm_number *b) {
    bm_word raised[WORDS];
    bm_word negative = bm_words_subtract(out->words, a->words, b->words, WORDS, 0);
    bm_words_add(raised, out->words, field->prime, WORDS, 0);
    bm_words_copy_if(out->words, raised, WORDS, bm_mask(negative));
}

void bm_field_negate(const bm_field *field, bm_number *out, const bm_number *a) {
    static const bm_number zero;
    bm_field_subtract(field, out, &zero, a);
}

/* Montgomery's method, a word at a time. It is enough that `b` is below the prime. If the prime's
 * lowest word is all ones, `successor` may be the prime plus one, and is otherwise NULL. */
__attribute__((always_inline)) static inline void multiply(const bm_field *field, bm_number *out,
                                                           const bm_number *a, const bm_number *b,
                                                           const bm_word *successor) {
    const bm_word *modulus = successor != NULL ? successor : field->prime;
    bm_word sum[WORDS] = {0};
    bm_word top = 0;
    for (size_t row = 0; row < WORDS; row++) {
        const bm_word word = a->words[row];
        bm_word product_carry = 0;
        bm_word prime_carry = 0;
        bm_word column = bm_multiply_step(word, b->words[0], sum[0], &product_carry);
        /* This multiple of the prime clears the lowest word, which is then dropped. */
        bm_word multiple = column;
        if (successor == NULL) {
            multiple *= field->minus_inverse;
            bm_multiply_step(multiple, modulus[0], column, &prime_carry);
        }
        BM_UNROLLED
        for (size_t i = 1; i < WORDS; i++) {
            column = bm_multiply_step(word, b->words[i], sum[i], &product_carry);
            sum[i - 1] = bm_multiply_step(multiple, modulus[i], column, &prime_carry);
        }
        column = product_carry + prime_carry;
        sum[WORDS - 1] = column + top;
        top = bm_below(column, prime_carry) | bm_below(sum[WORDS - 1], top);
    }
    reduce_once(field, out, sum, top);
}

void bm_field_multiply(const bm_field *field, bm_number *out, const bm_number *a,
                       const bm_number *b) {
    /* Most words of this are 0 or 1, so the compiler drops most of the reduction. */
    static const bm_word p256_successor[WORDS] = {
        BM_WORDS_OF_64_BITS(0x0000000000000000), BM_WORDS_OF_64_BITS(0x0000000100000000),
        BM_WORDS_OF_64_BITS(0x0000000000000000), BM_WORDS_OF_64_BITS(0xFFFFFFFF00000001)};
    if (field->is_p256) {
        multiply(field, out, a, b, p256_successor);
    } else {
        multiply(field, out, a, b, NULL);
    }
}

void bm_field_load(const bm_field *field, bm_number *out, const uint8_t *bytes) {
    bm_words_from_bytes(out->words, bytes, WORDS);
    bm_field_multiply(field, out, out, &field->radix);
}

void bm_field_store(const bm_field *field, uint8_t *bytes, const bm_number *a) {
    bm_number plain = {{1}};
    bm_field_multiply(field, &plain, &plain, a);
    bm_words_to_bytes(bytes, plain.words, WORDS);
    bm_wipe(&plain, sizeof plain);
}

void bm_field_power(const bm_field *field, bm_number *out, const bm_number *a,
                    const bm_word exponent[BM_BLOCK_WORDS]) {
    bm_number powers[DIGIT_VALUES] = {field->one};
    for (size_t i = 1; i < DIGIT_VALUES; i++) {
        bm_field_multiply(field, &powers[i], &powers[i - 1], a);
    }
    *out = field->one;
    for (size_t bit = (size_t)WORDS * BM_WORD_BITS; bit-- > 0;) {
        bm_field_multiply(field, out, out, out);
        bm_word digit = (exponent[bit / BM_WORD_BITS] >> bit % BM_WORD_BITS) % DIGIT_VALUES;
        if (bit % DIGIT_BITS == 0 && digit != 0) {
            bm_field_multiply(field, out, out, &powers[digit]);
        }
    }
    bm_wipe(powers, sizeof powers);
}

void bm_field_invert(const bm_field *field, bm_number *out, const bm_number *a) {
    bm_field_power(field, out, a, field->prime_less_two);
}

bm_word bm_mask_if_zero(const bm_number *a) {
    bm_word bits = 0;
    for (size_t i = 0; i < WORDS; i++) {
        bits |= a->words[i];
    }
    return bm_mask_if_equal(bits, 0);
}
