/* Multiplication modulo a prime that begins and ends with 256 ones, as ElectionGuard's does. */
#ifndef BM_MODP_H
#define BM_MODP_H

#include "product.h"
#include "suite.h"
#include "words.h"

#define BM_MODP_MAX_WORDS (8 * BM_ELEMENT_MAX_SIZE / BM_WORD_BITS)

#define BM_COMB_TEETH 5
#define BM_COMB_SPACING 4
#define BM_COMB_TABLES 13

/* A number below p. With R = 2^(bits of p), the Montgomery form of x is x * R mod p. */
typedef union {
    bm_word words[BM_MODP_MAX_WORDS];
    uint32_t for_accelerator[BM_ACCELERATOR_WORDS];
} bm_residue;

/* Written by tables.py. */
typedef struct {
    size_t words;
    bm_residue prime;
    bm_residue middle; /* p + 1 without its first and last blocks */
    bm_residue generator;
    bm_residue one; /* in Montgomery form */
    bm_residue r_squared;
    bm_residue known_answer;
    const bm_word *comb; /* in Montgomery form */
} bm_modp_group;

extern const bm_modp_group bm_standard_group;
extern const bm_residue bm_plain_one;

typedef struct {
    const bm_modp_group *group;
    const bm_crypto_hooks *hooks;
    const bm_accelerator *accelerator; /* while a run holds it */
    uint32_t multiplications;
    union {
        struct {
            bm_word wide[2 * BM_MODP_MAX_WORDS];
            bm_word karatsuba[BM_PRODUCT_SCRATCH_WORDS(BM_MODP_MAX_WORDS)];
        };
        bm_residue accelerated;
    } scratch;
} bm_modp;

/* Multiplications come in runs. A run holds the hooks' accelerator, if there is one and it can be
 * had, and wipes the scratch space when it ends. */
void bm_modp_begin(bm_modp *modp, const bm_modp_group *group, const bm_crypto_hooks *hooks);
void bm_modp_end(bm_modp *modp);

/* out = a * b / R mod p, in constant time. `out` may be `a` or `b`. */
void bm_modp_multiply(bm_modp *modp, bm_residue *out, const bm_residue *a, const bm_residue *b);

void bm_modp_to_montgomery(bm_modp *modp, bm_residue *value);
void bm_modp_from_montgomery(bm_modp *modp, bm_residue *value);

#endif
