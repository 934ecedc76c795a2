#include "residues.h"

#include <stdlib.h>

BN_MONT_CTX *montgomery_new(const uint8_t *modulus, BN_CTX *scratch) {
    BN_MONT_CTX *montgomery = BN_MONT_CTX_new();
    BIGNUM *number = BN_bin2bn(modulus, (int)POWERS_ELEMENT_SIZE, NULL);
    if (!scratch || !montgomery || !number || !BN_MONT_CTX_set(montgomery, number, scratch)) {
        BN_MONT_CTX_free(montgomery);
        montgomery = NULL;
    }
    BN_free(number);
    return montgomery;
}

BIGNUM **residues_new(size_t count) {
    /* calloc may answer a request for nothing with NULL. */
    BIGNUM **residues = calloc(count ? count : 1, sizeof(BIGNUM *));
    for (size_t i = 0; residues && i < count; i++) {
        residues[i] = BN_new();
        if (!residues[i]) {
            residues_free(residues, i);
            return NULL;
        }
    }
    return residues;
}

void residues_free(BIGNUM **residues, size_t count) {
    for (size_t i = 0; residues && i < count; i++) {
        BN_free(residues[i]);
    }
    free(residues);
}

bool residue_read(BIGNUM *residue, const uint8_t *bytes) {
    return BN_bin2bn(bytes, (int)POWERS_ELEMENT_SIZE, residue) != NULL;
}

bool residue_write(uint8_t *bytes, const BIGNUM *residue) {
    return BN_bn2binpad(residue, bytes, (int)POWERS_ELEMENT_SIZE) >= 0;
}

size_t exponent_window(const uint8_t *exponent, size_t size, size_t low, unsigned width) {
    size_t bits = 0;
    for (size_t i = 0; i < 3 && low / 8 + i < size; i++) {
        bits |= (size_t)exponent[size - 1 - (low / 8 + i)] << (8 * i);
    }
    return (bits >> (low % 8)) & (((size_t)1 << width) - 1);
}
