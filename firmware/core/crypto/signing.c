/* Ed25519's keys and signatures (RFC 8032, sections 5.1.5 and 5.1.6), in constant time on every
 * chip. Checking a signature involves no secret, and is wolfCrypt's. */
#include "curve.h"
#include "primitives.h"
#include "sha512.h"

#define SIZE BM_NUMBER_SIZE

static const bm_field *const field = &bm_edwards25519.coordinates;
static const bm_field *const scalars = &bm_edwards25519.scalars;

/* The RFC's addition in extended coordinates, with its letters. It has no exception. */
static void add(bm_point *sum, const bm_point *addend) {
    struct {
        bm_number a, b, c, d, e, f, g, h;
    } n;
    bm_field_subtract(field, &n.a, &sum->y, &sum->x);
    bm_field_subtract(field, &n.e, &addend->y, &addend->x);
    bm_field_multiply(field, &n.a, &n.a, &n.e);
    bm_field_add(field, &n.b, &sum->y, &sum->x);
    bm_field_add(field, &n.e, &addend->y, &addend->x);
    bm_field_multiply(field, &n.b, &n.b, &n.e);
    bm_field_multiply(field, &n.c, &sum->t, &addend->t);
    bm_field_multiply(field, &n.c, &n.c, &bm_edwards25519.constant);
    bm_field_multiply(field, &n.d, &sum->z, &addend->z);
    bm_field_add(field, &n.d, &n.d, &n.d);
    bm_field_subtract(field, &n.e, &n.b, &n.a);
    bm_field_subtract(field, &n.f, &n.d, &n.c);
    bm_field_add(field, &n.g, &n.d, &n.c);
    bm_field_add(field, &n.h, &n.b, &n.a);
    bm_field_multiply(field, &sum->x, &n.e, &n.f);
    bm_field_multiply(field, &sum->y, &n.g, &n.h);
    bm_field_multiply(field, &sum->t, &n.e, &n.h);
    bm_field_multiply(field, &sum->z, &n.f, &n.g);
    bm_wipe(&n, sizeof n);
}

static void twice(bm_point *point) {
    add(point, point);
}

/* Ed25519 is little-endian, and field.h is not. */
static void reverse(uint8_t *bytes) {
    for (size_t i = 0; i < SIZE / 2; i++) {
        uint8_t byte = bytes[i];
        bytes[i] = bytes[SIZE - 1 - i];
        bytes[SIZE - 1 - i] = byte;
    }
}

static void encode_multiple(uint8_t *out, const bm_number *scalar) {
    static const bm_curve_law law = {.add = add, .twice = twice};
    struct {
        uint8_t bytes[SIZE];
        bm_point point;
    } n;
    bm_field_store(scalars, n.bytes, scalar);
    bm_multiple_of_generator(&bm_edwards25519, &law, &n.point, n.bytes);
    bm_field_invert(field, &n.point.z, &n.point.z);
    bm_field_multiply(field, &n.point.x, &n.point.x, &n.point.z);
    bm_field_multiply(field, &n.point.y, &n.point.y, &n.point.z);
    bm_field_store(field, n.bytes, &n.point.x);
    bm_field_store(field, out, &n.point.y);
    out[0] |= (uint8_t)(n.bytes[SIZE - 1] << 7);
    reverse(out);
    bm_wipe(&n, sizeof n);
}

static void hash_to_scalar(bm_number *out, const uint8_t *const *parts, size_t count) {
    uint8_t hash[BM_SHA512_SIZE];
    bm_number high;
    bm_sha512(hash, parts, count);
    reverse(hash);
    reverse(hash + SIZE);
    bm_field_load(scalars, out, hash);
    bm_field_load(scalars, &high, hash + SIZE);
    bm_field_multiply(scalars, &high, &high, &scalars->radix);
    bm_field_add(scalars, out, out, &high);
    bm_wipe(hash, sizeof hash);
    bm_wipe(&high, sizeof high);
}

typedef struct {
    uint8_t hash[BM_SHA512_SIZE]; /* its second half makes the nonces */
    bm_number scalar;
} signing_key;

static void expand(signing_key *out, const uint8_t *seed) {
    bm_sha512(out->hash, &seed, 1);
    out->hash[0] &= 0xF8;
    out->hash[SIZE - 1] &= 0x7F;
    out->hash[SIZE - 1] |= 0x40;
    reverse(out->hash);
    bm_field_load(scalars, &out->scalar, out->hash);
}

bool bm_identity_key(uint8_t out[BM_IDENTITY_KEY_SIZE], const uint8_t seed[BM_SEED_SIZE]) {
    signing_key secret;
    expand(&secret, seed);
    encode_multiple(out, &secret.scalar);
    bm_wipe(&secret, sizeof secret);
    return true;
}

bool bm_sign(uint8_t out[BM_SIGNATURE_SIZE], const uint8_t seed[BM_SEED_SIZE],
             const uint8_t key[BM_IDENTITY_KEY_SIZE], const uint8_t digest[BM_DIGEST_SIZE]) {
    signing_key secret;
    bm_number nonce;
    bm_number response;
    expand(&secret, seed);
    hash_to_scalar(&nonce, (const uint8_t *const[]){secret.hash + SIZE, digest}, 2);
    encode_multiple(out, &nonce);
    hash_to_scalar(&response, (const uint8_t *const[]){out, key, digest}, 3);
    bm_field_multiply(scalars, &response, &response, &secret.scalar);
    bm_field_add(scalars, &response, &response, &nonce);
    bm_field_store(scalars, out + SIZE, &response);
    reverse(out + SIZE);
    bm_wipe(&secret, sizeof secret);
    bm_wipe(&nonce, sizeof nonce);
    return true;
}
