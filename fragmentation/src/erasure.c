#include "erasure.h"

#include "numbers.h"

#include <string.h>

/* x^8 + x^4 + x^3 + x^2 + 1 */
#define FIELD_POLYNOMIAL 0x11DU

static uint8_t multiply(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (; b != 0; b >>= 1) {
        product ^= (b & 1U) != 0 ? a : 0;
        a = (a << 1) ^ ((a & 0x80U) != 0 ? FIELD_POLYNOMIAL : 0);
    }
    return (uint8_t)product;
}

/* a^254, which is a^2 * a^4 * ... * a^128. */
static uint8_t invert(uint8_t a) {
    uint8_t inverse = 1;
    for (int i = 0; i < 7; i++) {
        a = multiply(a, a);
        inverse = multiply(inverse, a);
    }
    return inverse;
}

static uint8_t coefficient(uint8_t repair_symbol, uint32_t fragment) {
    return invert((uint8_t)(repair_symbol ^ fragment));
}

/* to += factor * from. The two may be the same row. */
static void add_multiple(uint8_t *to, const uint8_t *from, uint32_t size, uint8_t factor) {
    uint8_t low[16];
    uint8_t high[16];
    for (uint32_t nibble = 0; nibble < 16; nibble++) {
        low[nibble] = multiply(factor, nibble);
        high[nibble] = multiply(low[nibble], 16);
    }
    for (uint32_t i = 0; i < size; i++) {
        to[i] ^= (uint8_t)(low[from[i] & 15U] ^ high[from[i] >> 4]);
    }
}

static void scale(uint8_t *row, uint32_t size, uint8_t factor) {
    add_multiple(row, row, size, factor ^ 1U);
}

void frag_erasure_encode(uint8_t *out, uint32_t fragment_size, const uint8_t *block,
                         uint32_t block_size, uint8_t symbol) {
    memset(out, 0, fragment_size);
    for (uint32_t i = 0, start = 0; start < block_size; i++, start += fragment_size) {
        uint32_t size = frag_min(fragment_size, block_size - start);
        if (symbol >= FRAG_FIRST_REPAIR) {
            add_multiple(out, block + start, size, coefficient(symbol, i));
        } else if (symbol == i) {
            memcpy(out, block + start, size);
        }
    }
}

/* Gauss-Jordan elimination. Every square part of a Cauchy matrix is invertible, so no pivot is zero
 * and no rows change places. */
void frag_erasure_decode(uint8_t *slots, uint32_t fragment_size, const uint8_t *symbols,
                         uint32_t count) {
    uint8_t matrix[FRAG_BLOCK_FRAGMENTS][FRAG_BLOCK_FRAGMENTS] = {{0}};
    for (uint32_t row = 0; row < count; row++) {
        for (uint32_t column = 0; column < count; column++) {
            bool is_repair = symbols[row] >= FRAG_FIRST_REPAIR;
            matrix[row][column] = is_repair ? coefficient(symbols[row], column) : row == column;
        }
    }
    /* The fragments that arrived go first, which leaves the Cauchy part to the second pass. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t pivot = 0; pivot < count; pivot++) {
            if ((symbols[pivot] >= FRAG_FIRST_REPAIR) != pass) {
                continue;
            }
            uint8_t *pivot_slot = slots + pivot * fragment_size;
            if (matrix[pivot][pivot] != 1) {
                uint8_t inverse = invert(matrix[pivot][pivot]);
                scale(matrix[pivot], count, inverse);
                scale(pivot_slot, fragment_size, inverse);
            }
            for (uint32_t row = 0; row < count; row++) {
                uint8_t factor = matrix[row][pivot];
                if (row != pivot && factor != 0) {
                    add_multiple(matrix[row], matrix[pivot], count, factor);
                    add_multiple(slots + row * fragment_size, pivot_slot, fragment_size, factor);
                }
            }
        }
    }
}

uint8_t frag_erasure_next_symbol(uint8_t symbol, uint32_t count) {
    bool is_last = symbol + 1U == count || symbol == UINT8_MAX;
    return (uint8_t)(is_last ? FRAG_FIRST_REPAIR : symbol + 1U);
}
