#include "curve.h"

#include "primitives.h"

#define ENTRIES ((size_t)1 << BM_CURVE_TEETH)

_Static_assert((BM_CURVE_TABLES * BM_CURVE_TEETH * BM_CURVE_SPACING) == 8 * BM_NUMBER_SIZE,
               "the comb must cover a scalar");

/* Lim and Lee's comb. The sum so far and each entry stand for different bits of the scalar, so they
 * are never the same point unless both are neutral. */
void bm_multiple_of_generator(const bm_curve *curve, const bm_curve_law *law, bm_point *out,
                              const uint8_t *scalar) {
    bm_point chosen;
    *out = curve->comb[0];
    for (size_t column = BM_CURVE_SPACING; column-- > 0;) {
        law->twice(out);
        for (size_t table = 0; table < BM_CURVE_TABLES; table++) {
            size_t first_bit = table * BM_CURVE_TEETH * BM_CURVE_SPACING + column;
            bm_word entry = bm_gather_bits(scalar, first_bit, BM_CURVE_SPACING, BM_CURVE_TEETH);
            bm_words_select(chosen.words, BM_POINT_WORDS,
                            (const bm_word *)(curve->comb + table * ENTRIES), BM_POINT_WORDS,
                            ENTRIES, entry);
            law->add(out, &chosen);
        }
    }
    bm_wipe(&chosen, sizeof chosen);
}
