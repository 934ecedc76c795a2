/* What a vector kernel does for curve.c, on public values only. Whether bytes are a point is still
 * for OpenSSL to say, and so is any sum that meets a special case. */
#ifndef CURVE_LANES_H
#define CURVE_LANES_H

#include "curve.h"

/* SEC 1 uncompressed: 4, x and y. */
#define CURVE_LIFTED_SIZE ((size_t)65)

typedef struct curve_comb curve_comb;

typedef struct {
    /* Decompresses the points that start `stride` bytes apart. What is no point gives nonsense. */
    void (*lift)(uint8_t *lifted, const uint8_t *points, size_t stride, size_t count);
    /* A table of a lifted point's multiples, to be given to `free`, or NULL. */
    curve_comb *(*comb_new)(const uint8_t *lifted);
    /* Each selection's commitments, from its lifted pad and data. They are right if both of those
     * are on the curve, except that they are all zeros after a special case. */
    void (*recommit)(const curve_comb *generator, const curve_comb *key, uint8_t *commitments,
                     const uint8_t *pads, const uint8_t *data, const uint8_t *selections,
                     size_t count);
} curve_lanes;

extern const curve_lanes curve_lanes_avx2;
extern const curve_lanes curve_lanes_ifma;

/* NULL for a kernel that has no lanes, or is not usable. */
const curve_lanes *curve_lanes_of(kernel which);

#endif
