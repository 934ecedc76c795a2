/* What the table and the product have in common. Not part of the library's interface. */
#ifndef RESIDUES_H
#define RESIDUES_H

#include "powers.h"

#include <openssl/bn.h>

BN_MONT_CTX *montgomery_new(const uint8_t *modulus, BN_CTX *scratch);

/* `count` numbers, all zero, or NULL. */
BIGNUM **residues_new(size_t count);
void residues_free(BIGNUM **residues, size_t count);

bool residue_read(BIGNUM *residue, const uint8_t *bytes);
bool residue_write(uint8_t *bytes, const BIGNUM *residue);

/* `width` bits of the exponent, from bit `low` up. Bits past its end are zero. */
size_t exponent_window(const uint8_t *exponent, size_t size, size_t low, unsigned width);

#endif
