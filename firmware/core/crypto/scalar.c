#include "scalar.h"

#include <string.h>

#include "suite.h"
#include "words.h"

#define WORDS BM_BLOCK_WORDS

static const bm_word deficit[WORDS] = {BM_ORDER_DEFICIT};

void bm_scalar_order(uint8_t *out) {
    memset(out, 0xFF, BM_SCALAR_SIZE);
    out[BM_SCALAR_SIZE - 1] = 0x100 - BM_ORDER_DEFICIT;
}

/* Adding 189 overflows exactly when the value is q or more, and then it has subtracted q. */
static void finish(uint8_t *out, bm_word *value) {
    bm_word less_order[WORDS];
    bm_word overflow = bm_words_add(less_order, value, deficit, WORDS, 0);
    bm_words_copy_if(value, less_order, WORDS, bm_mask(overflow));
    bm_words_to_bytes(out, value, WORDS);
    bm_wipe(less_order, sizeof less_order);
    bm_wipe(value, BM_SCALAR_SIZE);
}

void bm_scalar_reduce(uint8_t *out, const uint8_t *a) {
    bm_word value[WORDS];
    bm_words_from_bytes(value, a, WORDS);
    finish(out, value);
}

void bm_scalar_negate(uint8_t *out, const uint8_t *a) {
    static const uint8_t zero[BM_SCALAR_SIZE];
    uint8_t minus_one[BM_SCALAR_SIZE];
    bm_scalar_order(minus_one);
    minus_one[BM_SCALAR_SIZE - 1]--;
    bm_scalar_multiply_add(out, a, minus_one, zero);
}

void bm_scalar_multiply_add(uint8_t *out, const uint8_t *a, const uint8_t *b,
                            const uint8_t *addend) {
    struct {
        bm_word a[WORDS], b[WORDS], low[WORDS], high[WORDS], rest[WORDS];
    } n;
    bm_words_from_bytes(n.a, a, WORDS);
    bm_words_from_bytes(n.b, b, WORDS);
    bm_words_from_bytes(n.low, addend, WORDS);
    bm_words_multiply_add(n.low, n.high, n.a, WORDS, n.b);

    /* 2^256 is 189 mod q, so whatever overflows is folded back in: a block, a byte, then a bit. */
    bm_words_multiply_add(n.low, n.rest, n.high, WORDS, deficit);
    bm_word carry = bm_words_add_word(n.low, n.rest[0] * BM_ORDER_DEFICIT, WORDS);
    bm_words_add_word(n.low, bm_mask(carry) & BM_ORDER_DEFICIT, WORDS);
    finish(out, n.low);
    bm_wipe(&n, sizeof n);
}
