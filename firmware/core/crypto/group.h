/* What a suite supplies: a group of prime order, and the hashes that its record format fixes. The
 * statements in statements.c are written once, against this table.
 *
 * Operands are encoded as on the wire. Anything that takes a scalar takes constant time. */
#ifndef BM_GROUP_H
#define BM_GROUP_H

#include <string.h>

#include "suite.h"

/* A Chaum-Pedersen proof's statement and commitments. The pad and data are in the workspace. */
typedef struct {
    const uint8_t *extended_hash;
    const uint8_t *share;
    const uint8_t *generator_commitment;
    const uint8_t *pad_commitment;
} bm_share_transcript;

typedef struct {
    /* Any 32 bytes, mod the group's order. */
    void (*reduce)(uint8_t *out, const uint8_t *a);
    void (*negate)(uint8_t *out, const uint8_t *a);
    /* out = a * b + addend */
    void (*multiply_add)(uint8_t *out, const uint8_t *a, const uint8_t *b, const uint8_t *addend);

    bool (*is_identity)(const bm_crypto *crypto, const uint8_t *element);
    void (*generator_power)(bm_crypto *crypto, uint8_t *out, const uint8_t *exponent);
    /* Whether `base` is in the group. If so, base_power raises it until the next call. */
    bool (*prepare_base)(bm_crypto *crypto, const uint8_t *base);
    void (*base_power)(bm_crypto *crypto, uint8_t *out, const uint8_t *exponent);
    /* element = element^exponent * factor, for public elements and an exponent of at least 1.
     * Fails if either is not a valid encoding. */
    bool (*accumulate)(bm_crypto *crypto, uint8_t *element, uint32_t exponent,
                       const uint8_t *factor);

    void (*coefficient_challenge)(const bm_crypto *crypto, uint8_t *out, const uint8_t *commitment,
                                  const uint8_t *proof_commitment, const bm_binding *binding);
    void (*share_challenge)(const bm_crypto *crypto, uint8_t *out,
                            const bm_share_transcript *transcript, const bm_binding *binding);
    /* Fails if a commitment cannot be read. */
    bool (*extended_hash)(bm_crypto *crypto, uint8_t *out, uint32_t guardians, uint32_t quorum,
                          const uint8_t *manifest_hash, const bm_commitments *commitments);
} bm_group_operations;

typedef struct {
    uint32_t number;
    size_t element_size;
    const bm_group_operations *operations;
    const void *parameters; /* for the operations alone */
} bm_suite;

extern const bm_suite bm_standard_suite;
extern const bm_suite bm_p256_suite;

/* Begins a hash with the charter's digest, the guardian and the subject. */
static inline void bm_hash_begin_bound(bm_hash *hash, const char *tag, const bm_binding *binding) {
    bm_hash_begin(hash, tag);
    bm_hash_bytes(hash, binding->charter_digest, BM_DIGEST_SIZE);
    bm_hash_number(hash, binding->guardian);
    bm_hash_number(hash, binding->subject);
}

static inline void bm_scalar_of_number(uint8_t *out, uint32_t number) {
    memset(out, 0, BM_SCALAR_SIZE);
    for (size_t i = 0; i < sizeof number; i++) {
        out[BM_SCALAR_SIZE - 1 - i] = (uint8_t)(number >> (8 * i));
    }
}

/* Whatever links the toy suite inherits this macro, so no board and no host node can. */
#ifdef BM_TOY_SUITE
#if defined(ESP_PLATFORM) || defined(BM_REAL_KEYS)
#error "The toy suite is for simulations only"
#endif
extern const bm_suite bm_toy_suite;
#endif

#endif
