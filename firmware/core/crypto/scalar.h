/* Arithmetic mod q = 2^256 - 189 on big-endian scalars, in constant time. Results are below q
 * whatever the operands are, and may overwrite them. */
#ifndef BM_SCALAR_H
#define BM_SCALAR_H

#include <stdint.h>

#define BM_ORDER_DEFICIT 189

void bm_scalar_order(uint8_t *out);
void bm_scalar_reduce(uint8_t *out, const uint8_t *a);
void bm_scalar_negate(uint8_t *out, const uint8_t *a);
/* out = a * b + addend */
void bm_scalar_multiply_add(uint8_t *out, const uint8_t *a, const uint8_t *b,
                            const uint8_t *addend);

#endif
