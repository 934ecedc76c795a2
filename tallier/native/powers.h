/* The tallier's hot loops modulo a 4096-bit prime, in Montgomery form.
 *
 * Numbers are big-endian. The modulus is POWERS_ELEMENT_SIZE bytes long, as are residues, which are
 * from 1 to the modulus - 1. It has the form of ElectionGuard's: its first byte and its last
 * POWERS_LOW_ONES_SIZE are all ones, and of the other bits not many more than half.
 *
 * Nothing here is constant-time. A function fails only for want of memory, for a kernel that is not
 * usable, or for an argument outside its stated range. */
#ifndef POWERS_H
#define POWERS_H

#include "kernel.h"

#include <stddef.h>
#include <stdint.h>

#define POWERS_ELEMENT_SIZE ((size_t)512)
#define POWERS_LOW_ONES_SIZE ((size_t)32)
#define POWERS_EXPONENT_SIZE ((size_t)32)
#define POWERS_MAX_WINDOW_BITS 14U

/* Every power of one base that one window of an exponent can call for. Threads may share it. */
typedef struct power_table power_table;

/* `window_bits` is from 1 to POWERS_MAX_WINDOW_BITS. */
power_table *power_table_new(kernel which, const uint8_t *modulus, const uint8_t *base,
                             unsigned window_bits);
void power_table_free(power_table *table);
/* Raises the base to each of `count` exponents of POWERS_EXPONENT_SIZE bytes. */
bool power_table_raise(const power_table *table, uint8_t *powers, const uint8_t *exponents,
                       size_t count);

/* The kernel's R is 2 to this power. R is a square. */
unsigned powers_radix_bits(kernel which);

/* The product of (bases[i] / R)^exponents[i]. Taking the bases as if they were in Montgomery form
 * saves converting each; the caller multiplies by R^(sum of the exponents).
 *
 * `slices` receives 8 * exponent_size residues. Slice k is, up to a power of R, the product of the
 * bases whose exponent has bit k. `exponent_size` is at most POWERS_EXPONENT_SIZE. */
bool power_product(kernel which, uint8_t *product, uint8_t *slices, const uint8_t *modulus,
                   const uint8_t *bases, const uint8_t *exponents, size_t exponent_size,
                   size_t count);

/* For each of `runs` runs of `length` factors, their product times scale / R^length. The length is
 * at least 1. */
bool run_products(kernel which, uint8_t *products, const uint8_t *modulus, const uint8_t *factors,
                  const uint8_t *scale, size_t runs, size_t length);

/* For each of `runs` runs of `length` bases, the product of bases[i]^exponents[i]. The length is at
 * least 1, and each base of a run takes up to 80 kB. */
bool run_power_products(kernel which, uint8_t *products, const uint8_t *modulus,
                        const uint8_t *bases, const uint8_t *exponents, size_t exponent_size,
                        size_t runs, size_t length);

#endif
