/* Montgomery multiplication at 4096 bits, as each kernel offers it. */
#ifndef MULTIPLIER_H
#define MULTIPLIER_H

#include "powers.h"

#define MULTIPLIER_MOST_LANES ((size_t)8)

/* These are in the kernel's own form. A `modulus_context` serves one thread. */
typedef struct residue residue;
typedef struct modulus_context modulus_context;

/* product = left * right / R. */
typedef struct {
    residue *product;
    const residue *left;
    const residue *right;
} multiplication;

typedef struct {
    size_t lanes;
    /* R is 2 to this power, which is even, so that R is a square. */
    unsigned radix_bits;

    modulus_context *(*context_new)(const uint8_t *modulus);
    void (*context_free)(modulus_context *context);
    /* `count` residues of no value yet, or NULL. They are wiped when they are freed. */
    residue **(*residues_new)(size_t count);
    void (*residues_free)(residue **residues, size_t count);

    bool (*read)(residue *number, const uint8_t *bytes);
    bool (*write)(const modulus_context *context, uint8_t *bytes, const residue *number);
    bool (*copy)(residue *number, const residue *original);
    /* From 1 to `lanes` of them. Every factor is read before any product is written. */
    bool (*multiply)(modulus_context *context, const multiplication *jobs, size_t count);
} multiplier;

extern const multiplier multiplier_openssl;
extern const multiplier multiplier_avx2;
extern const multiplier multiplier_ifma;

/* NULL for a kernel that is not usable. */
const multiplier *multiplier_of(kernel which);

#endif
