/* A systematic Cauchy Reed-Solomon code over GF(256). A block has up to 16 fragments. Symbols below
 * 16 are those fragments, the rest are repair symbols, and any n symbols restore a block of n. */
#ifndef FRAG_ERASURE_H
#define FRAG_ERASURE_H

#include <stdint.h>

#define FRAG_BLOCK_FRAGMENTS 16U
#define FRAG_FIRST_REPAIR FRAG_BLOCK_FRAGMENTS

/* Writes one symbol of `fragment_size` bytes. A block that ends short is padded with zeros. */
void frag_erasure_encode(uint8_t *out, uint32_t fragment_size, const uint8_t *block,
                         uint32_t block_size, uint8_t symbol);

/* Restores a block in place. Slot i holds fragment i or, where symbols[i] is a repair symbol, that
 * one. No repair symbol may be there twice. */
void frag_erasure_decode(uint8_t *slots, uint32_t fragment_size, const uint8_t *symbols,
                         uint32_t count);

/* The order of sending: the block's own fragments, then repair symbols round and round. */
uint8_t frag_erasure_next_symbol(uint8_t symbol, uint32_t count);

#endif
