#include "product.h"

#include <string.h>

void bm_product(bm_word *out, const bm_word *a, const bm_word *b, size_t count, bm_word *scratch) {
    (void)scratch;
    memset(out, 0, count * sizeof *out);
    for (size_t i = 0; i < count; i += BM_BLOCK_WORDS) {
        bm_words_multiply_add(out + i, out + i + count, a, count, b + i);
    }
}
