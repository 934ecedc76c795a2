/* Full products of long numbers, in constant time. `count` is a block times a power of two, `out`
 * has twice as many words, and `scratch` BM_PRODUCT_SCRATCH_WORDS(count). */
#ifndef BM_PRODUCT_H
#define BM_PRODUCT_H

#include "words.h"

#define BM_PRODUCT_SCRATCH_WORDS(count) (2 * (count))

void bm_product(bm_word *out, const bm_word *a, const bm_word *b, size_t count, bm_word *scratch);

#endif
