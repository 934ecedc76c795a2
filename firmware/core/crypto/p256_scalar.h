/* Arithmetic mod the order n of P-256 on big-endian scalars, in constant time, which wolfCrypt's
 * general numbers are not. Results are below n whatever the operands are, and may overwrite them.
 */
#ifndef BM_P256_SCALAR_H
#define BM_P256_SCALAR_H

#include <stdint.h>

void bm_p256_scalar_reduce(uint8_t *out, const uint8_t *a);
void bm_p256_scalar_negate(uint8_t *out, const uint8_t *a);
/* out = a * b + addend */
void bm_p256_scalar_multiply_add(uint8_t *out, const uint8_t *a, const uint8_t *b,
                                 const uint8_t *addend);

#endif
