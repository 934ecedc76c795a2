#include "words.h"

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

bm_word bm_words_add(bm_word *out, const bm_word *a, const bm_word *b, size_t count) {
    bm_word carry = 0;
    for (const bm_word *end = a + count; a != end;) {
        BM_FOR_EACH_WORD_OF_BLOCK(i) {
            bm_word addend = *b++;
            bm_word partial = *a++ + addend;
            bm_word sum = partial + carry;
            carry = (bm_word)(partial < addend) | (bm_word)(sum < partial);
            *out++ = sum;
        }
    }
    return carry;
}

bm_word bm_words_subtract(bm_word *out, const bm_word *a, const bm_word *b, size_t count) {
    bm_word borrow = 0;
    for (const bm_word *end = a + count; a != end;) {
        BM_FOR_EACH_WORD_OF_BLOCK(i) {
            bm_word minuend = *a++;
            bm_word partial = minuend - *b++;
            bm_word difference = partial - borrow;
            borrow = (bm_word)(minuend < partial) | (bm_word)(partial < difference);
            *out++ = difference;
        }
    }
    return borrow;
}

bm_word bm_words_add_word(bm_word *sum, bm_word addend, size_t count) {
    for (const bm_word *end = sum + count; sum != end;) {
        BM_FOR_EACH_WORD_OF_BLOCK(i) {
            *sum += addend;
            addend = *sum++ < addend;
        }
    }
    return addend;
}

/* a * b + addend + *carry always fits two words. Returns the low one and leaves the high one. */
static inline bm_word multiply_step(bm_word a, bm_word b, bm_word addend, bm_word *carry) {
    bm_double_word product = (bm_double_word)a * b;
    bm_word high = (bm_word)(product >> BM_WORD_BITS);
    bm_word low = (bm_word)product + addend;
    high += low < addend;
    low += *carry;
    *carry = high + (low < *carry);
    return low;
}

/* Nearly all of a guardian's time is spent here. The block and one carry for each of its words
 * stay in registers, so a row of products costs two loads and a store. */
void bm_words_multiply_add(bm_word *sum, bm_word *overflow, const bm_word *a, size_t count,
                           const bm_word *block) {
    bm_word factor[BM_BLOCK_WORDS];
    bm_word window[BM_BLOCK_WORDS];
    BM_FOR_EACH_WORD_OF_BLOCK(i) {
        factor[i] = block[i];
        window[i] = 0;
    }
    for (const bm_word *end = a + count; a != end;) {
        bm_word word = *a++;
        bm_word carry = *sum;
        *sum++ = multiply_step(word, factor[0], window[0], &carry);
#pragma GCC unroll 8
        for (size_t i = 1; i < BM_BLOCK_WORDS; i++) {
            window[i - 1] = multiply_step(word, factor[i], window[i], &carry);
        }
        window[BM_BLOCK_WORDS - 1] = carry;
    }
    BM_FOR_EACH_WORD_OF_BLOCK(i) {
        overflow[i] = window[i];
    }
}

void bm_words_copy_if(bm_word *out, const bm_word *a, size_t count, bm_word mask) {
    for (const bm_word *end = a + count; a != end; a += BM_BLOCK_WORDS, out += BM_BLOCK_WORDS) {
        BM_FOR_EACH_WORD_OF_BLOCK(i) {
            out[i] ^= (out[i] ^ a[i]) & mask;
        }
    }
}

void bm_words_select(bm_word *out, size_t count, const bm_word *table, size_t stride,
                     size_t entries, bm_word index) {
    for (size_t start = 0; start < count; start += BM_BLOCK_WORDS) {
        bm_word chosen[BM_BLOCK_WORDS] = {0};
        for (size_t entry = 0; entry < entries; entry++) {
            bm_word mask = bm_mask_if_equal((bm_word)entry, index);
            BM_FOR_EACH_WORD_OF_BLOCK(i) {
                chosen[i] |= table[entry * stride + start + i] & mask;
            }
        }
        BM_FOR_EACH_WORD_OF_BLOCK(i) {
            out[start + i] = chosen[i];
        }
    }
}
