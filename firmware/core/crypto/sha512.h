/* SHA-512 of a message that fits one block, which is all that signing a digest needs. Libraries add
 * its 64-bit words with C's `+`, which on Xtensa is a branch on the carry. */
#ifndef BM_SHA512_H
#define BM_SHA512_H

#include <stddef.h>
#include <stdint.h>

#define BM_SHA512_SIZE 64
#define BM_SHA512_ROUNDS 80

/* Written by curve_tables.py. */
extern const uint64_t bm_sha512_start[8];
extern const uint64_t bm_sha512_constants[BM_SHA512_ROUNDS];

/* Hashes `count` parts of 32 bytes each, at most three. */
void bm_sha512(uint8_t out[BM_SHA512_SIZE], const uint8_t *const *parts, size_t count);

#endif
