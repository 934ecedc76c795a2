/* All the memory that the arithmetic uses, apart from a little stack. Only this folder looks
 * inside. */
#ifndef BM_WORKSPACE_H
#define BM_WORKSPACE_H

#include "group.h"
#include "p256_curve.h"
#include "powers.h"

typedef struct {
    bm_modp modp;
    bm_powers powers;
    bm_residue value;
} bm_modp_workspace;

typedef struct {
    bm_point base, value, operand;
} bm_p256_workspace;

struct bm_crypto {
    bm_crypto_hooks hooks;
    const bm_suite *suite;

    /* The ciphertext whose pad is the prepared base, if `decrypting`. */
    bool decrypting;
    uint8_t pad[BM_ELEMENT_MAX_SIZE];
    uint8_t data[BM_ELEMENT_MAX_SIZE];

    /* The intermediate elements of one statement. */
    uint8_t first[BM_ELEMENT_MAX_SIZE];
    uint8_t second[BM_ELEMENT_MAX_SIZE];

    /* One member for each kind of group. */
    union {
        bm_modp_workspace modp;
        bm_p256_workspace p256;
    } group;
};

#endif
