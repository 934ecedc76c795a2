/* Points of NIST P-256. On the wire a point is compressed as SEC 1 says, and the point at infinity
 * is all zeros. docs/arithmetic.md says why no library does this. */
#ifndef BM_P256_CURVE_H
#define BM_P256_CURVE_H

#include <stdbool.h>

#include "curve.h"

#define BM_P256_POINT_SIZE 33

/* These two take constant time. The scalar is below the order. `base` is public, or NULL for the
 * generator. */
void bm_p256_multiply(bm_point *out, const uint8_t *scalar, const bm_point *base);
void bm_p256_encode(uint8_t *out, const bm_point *point);

/* These two are for public values. */

/* False unless the bytes are the one encoding of a point on the curve. */
bool bm_p256_decode(bm_point *out, const uint8_t *bytes);
/* sum = sum * multiplier + addend */
void bm_p256_accumulate(bm_point *sum, uint32_t multiplier, const bm_point *addend);

#endif
