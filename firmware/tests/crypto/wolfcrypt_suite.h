/* The standard suite done the plain way, with one constant-time mp_exptmod for each power and no
 * membership check. The tests hold our arithmetic against it, and the benchmark our speed. */
#ifndef WOLFCRYPT_SUITE_H
#define WOLFCRYPT_SUITE_H

#include "crypto/workspace.h"

#include <wolfssl/wolfcrypt/integer.h>

void use_wolfcrypt_suite(bm_crypto *crypto);

/* To and from wolfCrypt's numbers. They abort on failure. */
void load_bytes(mp_int *out, const uint8_t *bytes, word32 size);
void load_residue(mp_int *out, const bm_residue *residue);
void store_residue(bm_residue *out, mp_int *value);

#endif
