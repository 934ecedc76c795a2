/* wolfCrypt with SHA-256, HMAC, Ed25519 and P-256 alone: no heap, no hardware, no operating system.
 */
#ifndef WOLFSSL_USER_SETTINGS_H
#define WOLFSSL_USER_SETTINGS_H

#define WOLFCRYPT_ONLY
#define SINGLE_THREADED
#define WOLFSSL_NO_MALLOC
#define WOLFSSL_NO_SOCK
#define NO_FILESYSTEM
#define NO_WRITEV
#define NO_ERROR_STRINGS
#define SIZEOF_LONG_LONG 8

#define HAVE_ED25519
#define WOLFSSL_SHA512

#define HAVE_ECC
#define HAVE_COMP_KEY
#define ECC_USER_CURVES
#define ECC_TIMING_RESISTANT
#define WOLFSSL_HAVE_SP_ECC
#define WOLFSSL_SP_NO_MALLOC
#define NO_ECC_DHE
#define WOLFSSL_SP_MATH_ALL
#define WOLFSSL_PUBLIC_MP
#define SP_WORD_SIZE 32
#define SP_INT_BITS 256

/* Ed25519 needs no randomness, and the port has its own. */
#define WC_NO_RNG
#define NO_AES
#define NO_ASN
#define NO_CERTS
#define NO_CODING
#define NO_DES3
#define NO_DH
#define NO_DSA
#define NO_MD4
#define NO_MD5
#define NO_PWDBASED
#define NO_RC4
#define NO_RSA
#define NO_SHA

#endif
