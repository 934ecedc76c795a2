/* Points of NIST P-256, from wolfCrypt. On the wire a point is compressed as SEC 1 says, and the
 * point at infinity is all zeros. */
#ifndef BM_P256_CURVE_H
#define BM_P256_CURVE_H

#include <stdbool.h>
#include <stdint.h>

#include "wolfcrypt.h"

#define BM_P256_POINT_SIZE 33

typedef struct {
    bool is_infinity;
    ecc_point affine;
} bm_p256_point;

/* wolfCrypt's numbers are too large for the stack. */
typedef struct {
    mp_int scalar, prime, slope, first, second;
    ecc_point generator;
} bm_p256_scratch;

/* False unless the bytes are the one encoding of a point on the curve. */
bool bm_p256_decode(bm_p256_point *out, const uint8_t *bytes);
bool bm_p256_encode(uint8_t *out, bm_p256_point *point);

/* The scalar is below the order. `base` is NULL for the generator, and is never `out`. */
bool bm_p256_multiply(bm_p256_scratch *scratch, bm_p256_point *out, const uint8_t *scalar,
                      bm_p256_point *base);

/* sum += addend, for public points. `addend` is left undefined. */
bool bm_p256_add(bm_p256_scratch *scratch, bm_p256_point *sum, bm_p256_point *addend);

#endif
