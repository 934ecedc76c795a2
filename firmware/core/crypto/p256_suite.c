/* Lifted ElGamal on P-256. docs/p256.md gives its hashes. */
#include <string.h>

#include "p256_scalar.h"
#include "workspace.h"

static const uint8_t INFINITY_BYTES[BM_P256_POINT_SIZE];

static bool is_identity(const bm_crypto *crypto, const uint8_t *element) {
    (void)crypto;
    return memcmp(element, INFINITY_BYTES, BM_P256_POINT_SIZE) == 0;
}

/* One multiplication is too short to interrupt, so the node yields between them. */
static void multiply(bm_crypto *crypto, uint8_t *out, const uint8_t *scalar, bm_p256_point *base) {
    bm_p256_workspace *work = &crypto->group.p256;
    if (!bm_p256_multiply(&work->scratch, &work->value, scalar, base) ||
        !bm_p256_encode(out, &work->value)) {
        /* No point is written so: whoever receives this refuses it. */
        memset(out, 0xFF, BM_P256_POINT_SIZE);
    }
    bm_wipe(&work->value, sizeof work->value);
    if (crypto->hooks.yield != NULL) {
        crypto->hooks.yield(crypto->hooks.context);
    }
}

static void generator_power(bm_crypto *crypto, uint8_t *out, const uint8_t *exponent) {
    multiply(crypto, out, exponent, NULL);
}

/* The curve has prime order, so every point on it is in the group. */
static bool prepare_base(bm_crypto *crypto, const uint8_t *base) {
    return bm_p256_decode(&crypto->group.p256.base, base);
}

static void base_power(bm_crypto *crypto, uint8_t *out, const uint8_t *exponent) {
    multiply(crypto, out, exponent, &crypto->group.p256.base);
}

static bool accumulate(bm_crypto *crypto, uint8_t *element, uint32_t exponent,
                       const uint8_t *factor) {
    bm_p256_workspace *work = &crypto->group.p256;
    if (exponent > 1) {
        uint8_t scalar[BM_SCALAR_SIZE];
        bm_scalar_of_number(scalar, exponent);
        if (!bm_p256_decode(&work->operand, element)) {
            return false;
        }
        multiply(crypto, element, scalar, &work->operand);
    }
    return bm_p256_decode(&work->value, element) && bm_p256_decode(&work->operand, factor) &&
           bm_p256_add(&work->scratch, &work->value, &work->operand) &&
           bm_p256_encode(element, &work->value);
}

static void end_with_points(bm_hash *hash, uint8_t *out, const uint8_t *const *points,
                            size_t count) {
    for (size_t i = 0; i < count; i++) {
        bm_hash_bytes(hash, points[i], BM_P256_POINT_SIZE);
    }
    bm_hash_end(hash, out);
    bm_p256_scalar_reduce(out, out);
}

static void coefficient_challenge(const bm_crypto *crypto, uint8_t *out, const uint8_t *commitment,
                                  const uint8_t *proof_commitment, const bm_binding *binding) {
    (void)crypto;
    const uint8_t *const points[] = {commitment, proof_commitment};
    bm_hash hash;
    bm_hash_begin_bound(&hash, "p256 coefficient", binding);
    end_with_points(&hash, out, points, sizeof points / sizeof points[0]);
}

/* The election's hash and the two numbers in the binding fix the key that the share is for. */
static void share_challenge(const bm_crypto *crypto, uint8_t *out,
                            const bm_share_transcript *transcript, const bm_binding *binding) {
    const uint8_t *const points[] = {crypto->pad, crypto->data, transcript->share,
                                     transcript->generator_commitment, transcript->pad_commitment};
    bm_hash hash;
    bm_hash_begin_bound(&hash, "p256 share", binding);
    bm_hash_bytes(&hash, transcript->extended_hash, BM_DIGEST_SIZE);
    end_with_points(&hash, out, points, sizeof points / sizeof points[0]);
}

static bool extended_hash(bm_crypto *crypto, uint8_t *out, uint32_t guardians, uint32_t quorum,
                          const uint8_t *manifest_hash, const bm_commitments *commitments) {
    bm_hash hash;
    bm_hash_begin(&hash, "p256 election");
    bm_hash_bytes(&hash, manifest_hash, BM_DIGEST_SIZE);
    bm_hash_number(&hash, guardians);
    bm_hash_number(&hash, quorum);
    for (uint32_t guardian = 1; guardian <= guardians; guardian++) {
        for (uint32_t index = 0; index < quorum; index++) {
            if (!commitments->read(commitments->context, crypto->first, guardian, index)) {
                return false;
            }
            bm_hash_bytes(&hash, crypto->first, BM_P256_POINT_SIZE);
        }
    }
    bm_hash_end(&hash, out);
    return true;
}

static const bm_group_operations operations = {
    .reduce = bm_p256_scalar_reduce,
    .negate = bm_p256_scalar_negate,
    .multiply_add = bm_p256_scalar_multiply_add,
    .is_identity = is_identity,
    .generator_power = generator_power,
    .prepare_base = prepare_base,
    .base_power = base_power,
    .accumulate = accumulate,
    .coefficient_challenge = coefficient_challenge,
    .share_challenge = share_challenge,
    .extended_hash = extended_hash,
};

const bm_suite bm_p256_suite = {
    .number = BM_SUITE_P256,
    .element_size = BM_P256_POINT_SIZE,
    .operations = &operations,
};
