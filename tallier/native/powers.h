/* The tallier's two hot loops, in Montgomery form on OpenSSL's big numbers.
 *
 * Numbers are big-endian. The modulus is odd and POWERS_ELEMENT_SIZE bytes long, as are residues,
 * which are from 1 to the modulus - 1. Nothing here is constant-time. A function fails only for
 * want of memory or for an argument outside its stated range. */
#ifndef POWERS_H
#define POWERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define POWERS_ELEMENT_SIZE ((size_t)512)
#define POWERS_EXPONENT_SIZE ((size_t)32)
#define POWERS_MAX_WINDOW_BITS 14U

/* Every power of one base that one window of an exponent can call for. Threads may share it. */
typedef struct power_table power_table;

/* `window_bits` is from 1 to POWERS_MAX_WINDOW_BITS. */
power_table *power_table_new(const uint8_t *modulus, const uint8_t *base, unsigned window_bits);
void power_table_free(power_table *table);
/* Raises the base to each of `count` exponents of POWERS_EXPONENT_SIZE bytes. */
bool power_table_raise(const power_table *table, uint8_t *powers, const uint8_t *exponents,
                       size_t count);

/* The product of (bases[i] / R)^exponents[i], where R = 2^4096. Taking the bases as if they were in
 * Montgomery form saves converting each; the caller multiplies by R^(sum of the exponents).
 *
 * `slices` receives 8 * exponent_size residues. Slice k is, up to a power of R, the product of the
 * bases whose exponent has bit k. `exponent_size` is at most POWERS_EXPONENT_SIZE. */
bool power_product(uint8_t *product, uint8_t *slices, const uint8_t *modulus, const uint8_t *bases,
                   const uint8_t *exponents, size_t exponent_size, size_t count);

#endif
