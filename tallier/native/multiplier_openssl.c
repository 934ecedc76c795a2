/* One multiplication at a time, for any processor. A residue is a BIGNUM. */
#include "multiplier.h"

#include <openssl/bn.h>
#include <stdlib.h>

struct modulus_context {
    BN_CTX *scratch;
    BN_MONT_CTX *montgomery;
};

static void context_free(modulus_context *context) {
    if (context) {
        BN_MONT_CTX_free(context->montgomery);
        BN_CTX_free(context->scratch);
        free(context);
    }
}

static modulus_context *context_new(const uint8_t *modulus) {
    modulus_context *context = malloc(sizeof *context);
    if (!context) {
        return NULL;
    }
    *context = (modulus_context){BN_CTX_new(), BN_MONT_CTX_new()};
    BIGNUM *number = BN_bin2bn(modulus, (int)POWERS_ELEMENT_SIZE, NULL);
    if (!context->scratch || !context->montgomery || !number ||
        !BN_MONT_CTX_set(context->montgomery, number, context->scratch)) {
        context_free(context);
        context = NULL;
    }
    BN_free(number);
    return context;
}

static void residues_free(residue **residues, size_t count) {
    for (size_t i = 0; residues && i < count; i++) {
        BN_clear_free((BIGNUM *)residues[i]);
    }
    free(residues);
}

static residue **residues_new(size_t count) {
    /* calloc may answer a request for nothing with NULL. */
    residue **residues = calloc(count ? count : 1, sizeof(residue *));
    for (size_t i = 0; residues && i < count; i++) {
        residues[i] = (residue *)BN_new();
        if (!residues[i]) {
            residues_free(residues, i);
            return NULL;
        }
    }
    return residues;
}

static bool read_residue(residue *number, const uint8_t *bytes) {
    return BN_bin2bn(bytes, (int)POWERS_ELEMENT_SIZE, (BIGNUM *)number) != NULL;
}

static bool write_residue(const modulus_context *context, uint8_t *bytes, const residue *number) {
    (void)context;
    return BN_bn2binpad((const BIGNUM *)number, bytes, (int)POWERS_ELEMENT_SIZE) >= 0;
}

static bool copy(residue *number, const residue *original) {
    return BN_copy((BIGNUM *)number, (const BIGNUM *)original) != NULL;
}

static bool multiply(modulus_context *context, const multiplication *job, size_t count) {
    (void)count;
    return BN_mod_mul_montgomery((BIGNUM *)job->product, (const BIGNUM *)job->left,
                                 (const BIGNUM *)job->right, context->montgomery, context->scratch);
}

const multiplier multiplier_openssl = {
    .lanes = 1,
    .radix_bits = 8 * POWERS_ELEMENT_SIZE,
    .context_new = context_new,
    .context_free = context_free,
    .residues_new = residues_new,
    .residues_free = residues_free,
    .read = read_residue,
    .write = write_residue,
    .copy = copy,
    .multiply = multiply,
};
