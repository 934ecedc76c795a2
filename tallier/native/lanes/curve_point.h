/* Points of P-256 in lanes, in Jacobian coordinates: (x / z^2, y / z^3).
 *
 * The sum of two points with one x comes out with z = 0, whether or not it is infinity. Every later
 * z is a multiple of that one. So a result is right if its z is not zero, and is otherwise unknown.
 */
#ifndef CURVE_POINT_H
#define CURVE_POINT_H

#include "curve_field.h"

typedef struct {
    field x, y, z;
} point;

static inline void point_double(point *p) {
    field zz;
    field yy;
    field xyy;
    field slope;
    field term;
    field_square(&zz, &p->z);
    field_square(&yy, &p->y);
    field_multiply(&p->z, &p->y, &p->z);
    field_mix(&slope, 3, &p->x, -3, &zz);
    field_mix(&term, 1, &p->x, 1, &zz);
    field_multiply(&xyy, &p->x, &yy);
    field_multiply(&slope, &slope, &term);
    field_mix(&p->z, 2, &p->z, 0, &p->z);
    field_square(&term, &slope);
    field_square(&yy, &yy);
    field_mix(&p->x, 1, &term, -8, &xyy);
    field_mix(&term, 4, &xyy, -1, &p->x);
    field_multiply(&term, &term, &slope);
    field_mix(&p->y, 1, &term, -8, &yy);
}

static inline void point_add_affine(point *p, const field *x, const field *y) {
    field run;
    field rise;
    field square;
    field cube;
    field_square(&square, &p->z);
    field_multiply(&rise, y, &p->z);
    field_multiply(&run, x, &square);
    field_multiply(&rise, &rise, &square);
    field_subtract(&run, &run, &p->x);
    field_subtract(&rise, &rise, &p->y);
    field_square(&square, &run);
    field_multiply(&p->z, &p->z, &run);
    field_multiply(&cube, &square, &run);
    field_multiply(&square, &square, &p->x);
    field_square(&p->x, &rise);
    field_multiply(&p->y, &p->y, &cube);
    field_subtract(&p->x, &p->x, &cube);
    field_mix(&p->x, 1, &p->x, -2, &square);
    field_subtract(&square, &square, &p->x);
    field_multiply(&square, &square, &rise);
    field_subtract(&p->y, &square, &p->y);
}

/* Multiplies x by factor^2 and y by factor^3. */
static inline void point_scale(point *p, const field *factor) {
    field power;
    field_square(&power, factor);
    field_multiply(&p->x, &p->x, &power);
    field_multiply(&power, &power, factor);
    field_multiply(&p->y, &p->y, &power);
}

/* Adding uses none of the curve's constants, so it can be done on the curve where q is affine. */
static inline void point_add(point *p, const point *q) {
    point_scale(p, &q->z);
    point_add_affine(p, &q->x, &q->y);
    field_multiply(&p->z, &p->z, &q->z);
}

/* Makes x and y affine, with one inversion. products[i] becomes the product of each z up to i, and
 * where the last is zero, all that lane's points are lost. */
static inline void points_make_affine(point *points, field *products, size_t count) {
    products[0] = points[0].z;
    for (size_t i = 1; i < count; i++) {
        field_multiply(&products[i], &products[i - 1], &points[i].z);
    }
    field inverse;
    field_invert(&inverse, &products[count - 1]);
    for (size_t i = count - 1; i > 0; i--) {
        field own;
        field_multiply(&own, &inverse, &products[i - 1]);
        field_multiply(&inverse, &inverse, &points[i].z);
        point_scale(&points[i], &own);
    }
    point_scale(&points[0], &inverse);
}

#endif
