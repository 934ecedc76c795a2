/* In Jacobian coordinates: the point is (x / z^2, y / z^3), or infinity if z is zero. */
#include "p256_curve.h"

#include <string.h>

#include "primitives.h"

#define EVEN_Y 2
#define DIGIT_BITS 4
#define DIGIT_VALUES ((size_t)1 << DIGIT_BITS)

static const bm_field *const field = &bm_p256.coordinates;

static void plus(bm_number *out, const bm_number *a, const bm_number *b) {
    bm_field_add(field, out, a, b);
}

static void minus(bm_number *out, const bm_number *a, const bm_number *b) {
    bm_field_subtract(field, out, a, b);
}

static void times(bm_number *out, const bm_number *a, const bm_number *b) {
    bm_field_multiply(field, out, a, b);
}

/* No point has order two, so this has no exception. */
static void twice(bm_point *p) {
    struct {
        bm_number slope, s, spare;
    } n;
    /* slope = 3 (x - z^2)(x + z^2) */
    times(&n.s, &p->z, &p->z);
    minus(&n.spare, &p->x, &n.s);
    plus(&n.s, &p->x, &n.s);
    times(&n.s, &n.s, &n.spare);
    plus(&n.slope, &n.s, &n.s);
    plus(&n.slope, &n.slope, &n.s);
    /* z' = 2 y z, s = 4 x y^2, and spare = 8 y^4 */
    plus(&n.spare, &p->y, &p->y);
    times(&p->z, &p->z, &n.spare);
    times(&p->y, &p->y, &n.spare);
    plus(&n.spare, &p->y, &p->y);
    times(&n.s, &p->x, &n.spare);
    times(&n.spare, &n.spare, &p->y);
    /* x' = slope^2 - 2 s, and y' = slope (s - x') - 8 y^4 */
    times(&p->x, &n.slope, &n.slope);
    minus(&p->x, &p->x, &n.s);
    minus(&p->x, &p->x, &n.s);
    minus(&n.s, &n.s, &p->x);
    times(&p->y, &n.slope, &n.s);
    minus(&p->y, &p->y, &n.spare);
    bm_wipe(&n, sizeof n);
}

/* The chord rule. It returns all ones, and no sum, for two equal points other than infinity. */
static bm_word add_unless_equal(bm_point *sum, const bm_point *addend) {
    struct {
        bm_number u, s, run, rise, spare;
        bm_point result;
    } n = {0};
    bm_point *r = &n.result;
    /* Over one denominator, `sum` is (u, s) and `addend` is (u + run, s + rise). */
    times(&n.spare, &addend->z, &addend->z);
    times(&n.u, &sum->x, &n.spare);
    times(&n.spare, &n.spare, &addend->z);
    times(&n.s, &sum->y, &n.spare);
    times(&n.spare, &sum->z, &sum->z);
    times(&n.run, &addend->x, &n.spare);
    minus(&n.run, &n.run, &n.u);
    times(&n.spare, &n.spare, &sum->z);
    times(&n.rise, &addend->y, &n.spare);
    minus(&n.rise, &n.rise, &n.s);
    /* z' = z1 z2 run, which is zero for opposite points */
    times(&r->z, &sum->z, &addend->z);
    times(&r->z, &r->z, &n.run);
    /* x' = rise^2 - run^3 - 2 u run^2 */
    times(&n.spare, &n.run, &n.run);
    times(&n.u, &n.u, &n.spare);
    times(&n.spare, &n.spare, &n.run);
    times(&r->x, &n.rise, &n.rise);
    minus(&r->x, &r->x, &n.spare);
    minus(&r->x, &r->x, &n.u);
    minus(&r->x, &r->x, &n.u);
    /* y' = rise (u run^2 - x') - s run^3 */
    minus(&n.u, &n.u, &r->x);
    times(&r->y, &n.rise, &n.u);
    times(&n.s, &n.s, &n.spare);
    minus(&r->y, &r->y, &n.s);

    bm_word no_sum = bm_mask_if_zero(&sum->z);
    bm_word no_addend = bm_mask_if_zero(&addend->z);
    bm_word equal = bm_mask_if_zero(&n.run) & bm_mask_if_zero(&n.rise) & ~no_sum & ~no_addend;
    bm_words_copy_if(r->words, addend->words, BM_POINT_WORDS, no_sum);
    bm_words_copy_if(sum->words, r->words, BM_POINT_WORDS, ~no_addend & ~equal);
    bm_wipe(&n, sizeof n);
    return equal;
}

static void add_different(bm_point *sum, const bm_point *addend) {
    add_unless_equal(sum, addend);
}

static void add_public(bm_point *sum, const bm_point *addend) {
    if (add_unless_equal(sum, addend) != 0) {
        twice(sum);
    }
}

/* A digit at a time. The sum so far is 16 k times the base, and an entry d times it with d < 16.
 * 16 k + d is below the order, so they are never the same point unless both are infinity. */
static void multiple_of_base(bm_point *out, const uint8_t *scalar, const bm_point *base) {
    bm_point multiples[DIGIT_VALUES] = {bm_p256.comb[0]};
    for (size_t i = 1; i < DIGIT_VALUES; i++) {
        multiples[i] = multiples[i - 1];
        add_public(&multiples[i], base);
    }
    bm_point chosen;
    *out = multiples[0];
    for (size_t digit = 8 * BM_NUMBER_SIZE / DIGIT_BITS; digit-- > 0;) {
        for (size_t i = 0; i < DIGIT_BITS; i++) {
            twice(out);
        }
        bm_words_select(chosen.words, BM_POINT_WORDS, (const bm_word *)multiples, BM_POINT_WORDS,
                        DIGIT_VALUES, bm_gather_bits(scalar, digit * DIGIT_BITS, 1, DIGIT_BITS));
        add_different(out, &chosen);
    }
    bm_wipe(&chosen, sizeof chosen);
}

void bm_p256_multiply(bm_point *out, const uint8_t *scalar, const bm_point *base) {
    static const bm_curve_law law = {.add = add_different, .twice = twice};
    if (base == NULL) {
        bm_multiple_of_generator(&bm_p256, &law, out, scalar);
    } else {
        multiple_of_base(out, scalar, base);
    }
}

void bm_p256_accumulate(bm_point *sum, uint32_t multiplier, const bm_point *addend) {
    bm_point doubled = *sum;
    *sum = *addend;
    for (; multiplier != 0; multiplier /= 2) {
        if (multiplier % 2 != 0) {
            add_public(sum, &doubled);
        }
        twice(&doubled);
    }
}

/* The inverse of zero is zero, so infinity's x needs no mask. */
void bm_p256_encode(uint8_t *out, const bm_point *point) {
    struct {
        bm_number inverse, square, coordinate;
    } n;
    uint8_t *bytes = out + 1;
    bm_field_invert(field, &n.inverse, &point->z);
    times(&n.square, &n.inverse, &n.inverse);
    times(&n.coordinate, &point->y, &n.square);
    times(&n.coordinate, &n.coordinate, &n.inverse);
    bm_field_store(field, bytes, &n.coordinate);
    out[0] = (uint8_t)((EVEN_Y | (bytes[BM_NUMBER_SIZE - 1] & 1U)) & ~bm_mask_if_zero(&point->z));
    times(&n.coordinate, &point->x, &n.square);
    bm_field_store(field, bytes, &n.coordinate);
    bm_wipe(&n, sizeof n);
}

/* p is 3 mod 4, so a square's root is its power (p + 1) / 4. */
static bool square_root(bm_number *out, const bm_number *square) {
    static const bm_word exponent[BM_BLOCK_WORDS] = {
        BM_WORDS_OF_64_BITS(0x0000000000000000), BM_WORDS_OF_64_BITS(0x0000000040000000),
        BM_WORDS_OF_64_BITS(0x4000000000000000), BM_WORDS_OF_64_BITS(0x3FFFFFFFC0000000)};
    bm_number check;
    bm_field_power(field, out, square, exponent);
    times(&check, out, out);
    return memcmp(check.words, square->words, sizeof check.words) == 0;
}

bool bm_p256_decode(bm_point *out, const uint8_t *bytes) {
    static const uint8_t infinity[BM_P256_POINT_SIZE];
    *out = bm_p256.comb[0];
    if ((bytes[0] & ~1U) != EVEN_Y) {
        return memcmp(bytes, infinity, sizeof infinity) == 0;
    }
    uint8_t reduced[BM_NUMBER_SIZE];
    bm_field_load(field, &out->x, bytes + 1);
    bm_field_store(field, reduced, &out->x);
    if (memcmp(reduced, bytes + 1, sizeof reduced) != 0) {
        return false;
    }
    /* y^2 = x^3 - 3 x + b */
    bm_number square;
    times(&square, &out->x, &out->x);
    times(&square, &square, &out->x);
    for (size_t i = 0; i < 3; i++) {
        minus(&square, &square, &out->x);
    }
    plus(&square, &square, &bm_p256.constant);
    if (!square_root(&out->y, &square)) {
        return false;
    }
    bm_field_store(field, reduced, &out->y);
    if (((reduced[BM_NUMBER_SIZE - 1] ^ bytes[0]) & 1) != 0) {
        bm_field_negate(field, &out->y, &out->y);
    }
    out->z = field->one;
    return true;
}
