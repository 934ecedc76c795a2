/* Exponentiation mod p. Exponents are big-endian scalars, and neither time nor any address depends
 * on them unless the function says so. Call these within a run of multiplications. */
#ifndef BM_POWERS_H
#define BM_POWERS_H

#include "modp.h"

#define BM_DIGIT_BITS 4
#define BM_DIGITS (8 * BM_SCALAR_SIZE / BM_DIGIT_BITS)

typedef struct {
    /* base^(16^i) in Montgomery form, and after them the power under construction. */
    bm_residue chain[BM_DIGITS + 1];
    bm_residue running;
    bm_residue chosen;
} bm_powers;

/* g^exponent in Montgomery form. It leaves the chain alone. */
void bm_power_of_generator(bm_modp *modp, bm_powers *powers, bm_residue *out,
                           const uint8_t *exponent);

/* Squares a public base below p 256 times, keeps what its powers need, and returns whether its
 * order divides q. */
bool bm_powers_prepare(bm_modp *modp, bm_powers *powers, const bm_residue *base);
/* The prepared base to this exponent, as a plain number. */
void bm_power_of_base(bm_modp *modp, bm_powers *powers, bm_residue *out, const uint8_t *exponent);

/* Raises a value in Montgomery form to a public exponent of at least 1. */
void bm_power_small(bm_modp *modp, bm_powers *powers, bm_residue *value, uint32_t exponent);

#endif
