#include "p256_scalar.h"

#include "suite.h"
#include "words.h"

#define WORDS BM_BLOCK_WORDS

static const bm_word ORDER[WORDS] = {
    BM_WORDS_OF_64_BITS(0xF3B9CAC2FC632551), BM_WORDS_OF_64_BITS(0xBCE6FAADA7179E84),
    BM_WORDS_OF_64_BITS(0xFFFFFFFFFFFFFFFF), BM_WORDS_OF_64_BITS(0xFFFFFFFF00000000)};
/* -1/n mod 2^256 */
static const bm_word MINUS_INVERSE[WORDS] = {
    BM_WORDS_OF_64_BITS(0xCCD1C8AAEE00BC4F), BM_WORDS_OF_64_BITS(0x48C944087D74D2E4),
    BM_WORDS_OF_64_BITS(0x50FE77ECC588C6F6), BM_WORDS_OF_64_BITS(0x60D06633A9D6281C)};
/* 2^512 mod n */
static const bm_word R_SQUARED[WORDS] = {
    BM_WORDS_OF_64_BITS(0x83244C95BE79EEA2), BM_WORDS_OF_64_BITS(0x4699799C49BD6FA6),
    BM_WORDS_OF_64_BITS(0x2845B2392B6BEC59), BM_WORDS_OF_64_BITS(0x66E12D94F3D95620)};

/* For value + carry * 2^256 below 2n. */
static void reduce_once(bm_word *value, bm_word carry) {
    bm_word less_order[WORDS];
    bm_word borrow = bm_words_subtract(less_order, value, ORDER, WORDS, 0);
    bm_words_copy_if(value, less_order, WORDS, bm_mask(carry | (borrow ^ 1)));
    bm_wipe(less_order, sizeof less_order);
}

static void load(bm_word *out, const uint8_t *bytes) {
    bm_words_from_bytes(out, bytes, WORDS);
    reduce_once(out, 0);
}

/* a = a * b / 2^256 mod n, by Montgomery's method. */
static void multiply(bm_word *a, const bm_word *b) {
    struct {
        bm_word low[WORDS], high[WORDS], factor[WORDS], overflow[WORDS];
    } t = {0};
    bm_words_multiply_add(t.low, t.high, a, WORDS, b);
    bm_words_multiply_add(t.factor, t.overflow, t.low, WORDS, MINUS_INVERSE);
    bm_words_multiply_add(t.low, t.overflow, t.factor, WORDS, ORDER);
    reduce_once(a, bm_words_add(a, t.high, t.overflow, WORDS, 0));
    bm_wipe(&t, sizeof t);
}

void bm_p256_scalar_reduce(uint8_t *out, const uint8_t *a) {
    bm_word value[WORDS];
    load(value, a);
    bm_words_to_bytes(out, value, WORDS);
    bm_wipe(value, sizeof value);
}

void bm_p256_scalar_negate(uint8_t *out, const uint8_t *a) {
    bm_word value[WORDS];
    load(value, a);
    bm_words_subtract(value, ORDER, value, WORDS, 0);
    reduce_once(value, 0);
    bm_words_to_bytes(out, value, WORDS);
    bm_wipe(value, sizeof value);
}

void bm_p256_scalar_multiply_add(uint8_t *out, const uint8_t *a, const uint8_t *b,
                                 const uint8_t *addend) {
    bm_word value[WORDS];
    bm_word operand[WORDS];
    load(value, a);
    load(operand, b);
    multiply(value, operand);
    multiply(value, R_SQUARED);
    load(operand, addend);
    reduce_once(value, bm_words_add(value, value, operand, WORDS, 0));
    bm_words_to_bytes(out, value, WORDS);
    bm_wipe(value, sizeof value);
    bm_wipe(operand, sizeof operand);
}
