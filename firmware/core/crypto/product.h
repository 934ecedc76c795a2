/* Full products of long numbers, in constant time. */
#ifndef BM_PRODUCT_H
#define BM_PRODUCT_H

#include "words.h"

#define BM_PRODUCT_SCRATCH_WORDS(count) (2 * (count))

/* `count` is 16 times a power of two, and `out` has twice as many words. If `a` and `b` are one
 * pointer, this is a squaring, and quicker. */
void bm_product(bm_word *out, const bm_word *a, const bm_word *b, size_t count, bm_word *scratch);

#endif
