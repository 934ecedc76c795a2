#include "words.h"

#define BLOCK BM_BLOCK_WORDS

void bm_words_from_bytes(bm_word *out, const uint8_t *big_endian, size_t count) {
    for (size_t i = count; i-- > 0;) {
        bm_word word = 0;
        for (size_t byte = 0; byte < sizeof word; byte++) {
            word = word << 8 | *big_endian++;
        }
        out[i] = word;
    }
}

void bm_words_to_bytes(uint8_t *big_endian, const bm_word *a, size_t count) {
    for (size_t i = count; i-- > 0;) {
        for (size_t byte = sizeof *a; byte-- > 0;) {
            *big_endian++ = (uint8_t)(a[i] >> (8 * byte));
        }
    }
}

bm_word bm_gather_bits(const uint8_t *scalar, size_t first, size_t spacing, size_t count) {
    const size_t size = BLOCK * sizeof(bm_word);
    bm_word bits = 0;
    for (size_t i = 0, at = first; i < count && at < 8 * size; i++, at += spacing) {
        bits |= (bm_word)(scalar[size - 1 - at / 8] >> (at % 8) & 1) << i;
    }
    return bits;
}

bm_word bm_words_add(bm_word *out, const bm_word *a, const bm_word *b, size_t count,
                     bm_word carry) {
    for (const bm_word *end = a + count; a != end; out += BLOCK, a += BLOCK, b += BLOCK) {
        BM_UNROLLED
        for (size_t i = 0; i < BLOCK; i++) {
            bm_word partial = a[i] + b[i];
            bm_word sum = partial + carry;
            carry = bm_below(partial, b[i]) | bm_below(sum, partial);
            out[i] = sum;
        }
    }
    return carry;
}

bm_word bm_words_subtract(bm_word *out, const bm_word *a, const bm_word *b, size_t count,
                          bm_word borrow) {
    for (const bm_word *end = a + count; a != end; out += BLOCK, a += BLOCK, b += BLOCK) {
        BM_UNROLLED
        for (size_t i = 0; i < BLOCK; i++) {
            bm_word partial = a[i] - b[i];
            bm_word difference = partial - borrow;
            borrow = bm_below(a[i], b[i]) | bm_below(partial, borrow);
            out[i] = difference;
        }
    }
    return borrow;
}

bm_word bm_words_add_word(bm_word *sum, bm_word addend, size_t count) {
    for (const bm_word *end = sum + count; sum != end; sum += BLOCK) {
        BM_UNROLLED
        for (size_t i = 0; i < BLOCK; i++) {
            sum[i] += addend;
            addend = bm_below(sum[i], addend);
        }
    }
    return addend;
}

void bm_words_negate_if(bm_word *value, size_t count, bm_word mask) {
    bm_word carry = mask & 1;
    for (const bm_word *end = value + count; value != end; value += BLOCK) {
        BM_UNROLLED
        for (size_t i = 0; i < BLOCK; i++) {
            value[i] = (value[i] ^ mask) + carry;
            carry = bm_below(value[i], carry);
        }
    }
}

/* Most of a guardian's time is spent here. The block, and a window of the columns that are not yet
 * complete, stay in registers; so a row of products costs two loads and a store. */
void bm_words_multiply_add(bm_word *sum, bm_word *overflow, const bm_word *a, size_t count,
                           const bm_word *block) {
    bm_word factor[BLOCK];
    bm_word window[BLOCK];
    BM_UNROLLED
    for (size_t i = 0; i < BLOCK; i++) {
        factor[i] = block[i];
        window[i] = 0;
    }
    for (const bm_word *end = a + count; a != end; sum += BLOCK, a += BLOCK) {
        BM_UNROLLED
        for (size_t row = 0; row < BLOCK; row++) {
            const bm_word word = a[row];
            bm_word carry = sum[row];
            sum[row] = bm_multiply_step(word, factor[0], window[0], &carry);
            BM_UNROLLED
            for (size_t i = 1; i < BLOCK; i++) {
                window[i - 1] = bm_multiply_step(word, factor[i], window[i], &carry);
            }
            window[BLOCK - 1] = carry;
        }
    }
    BM_UNROLLED
    for (size_t i = 0; i < BLOCK; i++) {
        overflow[i] = window[i];
    }
}

void bm_words_copy_if(bm_word *out, const bm_word *a, size_t count, bm_word mask) {
    for (const bm_word *end = a + count; a != end; out += BLOCK, a += BLOCK) {
        BM_UNROLLED
        for (size_t i = 0; i < BLOCK; i++) {
            out[i] ^= (out[i] ^ a[i]) & mask;
        }
    }
}

void bm_words_select(bm_word *out, size_t count, const bm_word *table, size_t stride,
                     size_t entries, bm_word index) {
    enum {
        STRIP = 2 * BLOCK
    }; /* as many words as stay in registers */
    for (size_t start = 0; start < count; start += STRIP) {
        bm_word chosen[STRIP] = {0};
        for (size_t entry = 0; entry < entries; entry++) {
            const bm_word *strip = table + entry * stride + start;
            bm_word mask = bm_mask_if_equal((bm_word)entry, index);
            BM_UNROLLED
            for (size_t i = 0; i < STRIP; i++) {
                chosen[i] |= strip[i] & mask;
            }
        }
        BM_UNROLLED
        for (size_t i = 0; i < STRIP; i++) {
            out[start + i] = chosen[i];
        }
    }
}
