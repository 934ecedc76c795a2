/* What P-256 and Ed25519 share: points, and multiples of a generator in constant time. */
#ifndef BM_CURVE_H
#define BM_CURVE_H

#include "field.h"

#define BM_POINT_WORDS ((size_t)4 * BM_BLOCK_WORDS)

#define BM_CURVE_TEETH 4
#define BM_CURVE_SPACING 4
#define BM_CURVE_TABLES 16

/* In projective coordinates. P-256 has no use for `t`. */
typedef union {
    bm_word words[BM_POINT_WORDS];
    struct {
        bm_number x, y, z, t;
    };
} bm_point;

/* Written by curve_tables.py. */
typedef struct {
    bm_field coordinates;
    bm_field scalars;
    bm_number constant;   /* b for P-256, and 2d for Ed25519 */
    const bm_point *comb; /* its first entry is the neutral point */
} bm_curve;

extern const bm_curve bm_p256;
extern const bm_curve bm_edwards25519;

typedef struct {
    /* sum += addend. It need not handle two equal points, unless they are neutral. */
    void (*add)(bm_point *sum, const bm_point *addend);
    void (*twice)(bm_point *point);
} bm_curve_law;

/* The scalar is big-endian, and below the generator's order. */
void bm_multiple_of_generator(const bm_curve *curve, const bm_curve_law *law, bm_point *out,
                              const uint8_t *scalar);

#endif
