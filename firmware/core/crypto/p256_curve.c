#include "p256_curve.h"

#include <string.h>

#include "suite.h"

#define COORDINATE_SIZE 32
#define EVEN_Y 2
#define ODD_Y 3

static const uint8_t PRIME[COORDINATE_SIZE] = {
    0xFF, 0xFF, 0xFF, 0xFF, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x00, 0x00, 0x00, 0x00, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF};

static bool load(mp_int *out, const uint8_t *bytes) {
    return mp_init(out) == MP_OKAY && mp_read_unsigned_bin(out, bytes, COORDINATE_SIZE) == MP_OKAY;
}

static bool clear(ecc_point *point) {
    memset(point, 0, sizeof *point);
    return mp_init_multi(point->x, point->y, point->z, NULL, NULL, NULL) == MP_OKAY;
}

/* The boards build wolfCrypt's code for this one curve, which needs no heap. A distribution's
 * library offers only the code for any curve. */
#ifdef WOLFSSL_HAVE_SP_ECC

static bool decompress(ecc_point *out, const uint8_t *bytes) {
    return load(out->x, bytes + 1) && mp_set(out->z, 1) == MP_OKAY &&
           sp_ecc_uncompress_256(out->x, bytes[0] == ODD_Y, out->y) == MP_OKAY &&
           sp_ecc_is_point_256(out->x, out->y) == MP_OKAY;
}

static bool multiply(bm_p256_scratch *scratch, ecc_point *out, ecc_point *base) {
    return (base == NULL ? sp_ecc_mulmod_base_256(&scratch->scalar, out, 1, NULL)
                         : sp_ecc_mulmod_256(&scratch->scalar, base, out, 1, NULL)) == MP_OKAY;
}

#else

static bool decompress(ecc_point *out, const uint8_t *bytes) {
    int curve = wc_ecc_get_curve_idx(ECC_SECP256R1);
    return wc_ecc_import_point_der_ex(bytes, BM_P256_POINT_SIZE, curve, out, 0) == MP_OKAY &&
           wc_ecc_point_is_on_curve(out, curve) == MP_OKAY;
}

static bool multiply(bm_p256_scratch *scratch, ecc_point *out, ecc_point *base) {
    if (base == NULL) {
        base = &scratch->generator;
        if (!clear(base) ||
            wc_ecc_get_generator(base, wc_ecc_get_curve_idx(ECC_SECP256R1)) != MP_OKAY) {
            return false;
        }
    }
    mp_int *a = &scratch->first;
    return load(&scratch->prime, PRIME) && mp_init(a) == MP_OKAY &&
           mp_sub_d(&scratch->prime, 3, a) == MP_OKAY &&
           wc_ecc_mulmod(&scratch->scalar, base, out, a, &scratch->prime, 1) == MP_OKAY;
}

#endif

static bool all_zero(const uint8_t *bytes, size_t size) {
    uint8_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits |= bytes[i];
    }
    return bits == 0;
}

bool bm_p256_decode(bm_p256_point *out, const uint8_t *bytes) {
    out->is_infinity = all_zero(bytes, BM_P256_POINT_SIZE);
    return out->is_infinity || ((bytes[0] == EVEN_Y || bytes[0] == ODD_Y) &&
                                memcmp(bytes + 1, PRIME, COORDINATE_SIZE) < 0 &&
                                clear(&out->affine) && decompress(&out->affine, bytes));
}

bool bm_p256_encode(uint8_t *out, bm_p256_point *point) {
    memset(out, 0, BM_P256_POINT_SIZE);
    if (point->is_infinity) {
        return true;
    }
    out[0] = mp_isodd(point->affine.y) ? ODD_Y : EVEN_Y;
    return mp_to_unsigned_bin_len(point->affine.x, out + 1, COORDINATE_SIZE) == MP_OKAY;
}

/* Only a peer's proof brings a scalar of zero, so that branch tells nothing of a secret. */
bool bm_p256_multiply(bm_p256_scratch *scratch, bm_p256_point *out, const uint8_t *scalar,
                      bm_p256_point *base) {
    out->is_infinity = (base != NULL && base->is_infinity) || all_zero(scalar, BM_SCALAR_SIZE);
    bool done =
        out->is_infinity || (clear(&out->affine) && load(&scratch->scalar, scalar) &&
                             multiply(scratch, &out->affine, base != NULL ? &base->affine : NULL));
    bm_wipe(&scratch->scalar, sizeof scratch->scalar);
    return done;
}

/* The chord rule, for points whose x differ. wolfCrypt does not export its own addition. */
static bool add_distinct(bm_p256_scratch *scratch, ecc_point *sum, ecc_point *addend) {
    mp_int *p = &scratch->prime;
    mp_int *slope = &scratch->slope;
    mp_int *t = &scratch->first;
    mp_int *x = &scratch->second;
    return load(p, PRIME) && mp_init_multi(slope, t, x, NULL, NULL, NULL) == MP_OKAY &&
           /* slope = (y2 - y1) / (x2 - x1) */
           mp_submod(addend->x, sum->x, p, t) == MP_OKAY && mp_invmod(t, p, x) == MP_OKAY &&
           mp_submod(addend->y, sum->y, p, t) == MP_OKAY && mp_mulmod(t, x, p, slope) == MP_OKAY &&
           /* x = slope^2 - x1 - x2 */
           mp_mulmod(slope, slope, p, x) == MP_OKAY && mp_submod(x, sum->x, p, t) == MP_OKAY &&
           mp_submod(t, addend->x, p, x) == MP_OKAY &&
           /* y = slope * (x1 - x) - y1 */
           mp_submod(sum->x, x, p, t) == MP_OKAY && mp_mulmod(slope, t, p, addend->y) == MP_OKAY &&
           mp_submod(addend->y, sum->y, p, t) == MP_OKAY && mp_copy(t, sum->y) == MP_OKAY &&
           mp_copy(x, sum->x) == MP_OKAY;
}

bool bm_p256_add(bm_p256_scratch *scratch, bm_p256_point *sum, bm_p256_point *addend) {
    static const uint8_t two[BM_SCALAR_SIZE] = {[BM_SCALAR_SIZE - 1] = 2};
    if (addend->is_infinity) {
        return true;
    }
    if (sum->is_infinity) {
        *sum = *addend;
        return true;
    }
    if (mp_cmp(sum->affine.x, addend->affine.x) != MP_EQ) {
        return add_distinct(scratch, &sum->affine, &addend->affine);
    }
    sum->is_infinity = mp_cmp(sum->affine.y, addend->affine.y) != MP_EQ;
    return sum->is_infinity || bm_p256_multiply(scratch, sum, two, addend);
}
