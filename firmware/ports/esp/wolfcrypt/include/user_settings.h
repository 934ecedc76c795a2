/* wolfCrypt for SHA-256, HMAC and checking Ed25519 signatures alone: no heap, no hardware, no
 * operating system. */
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
#define NO_ED25519_SIGN
#define NO_ED25519_MAKE_KEY

/* Where it sees this name, wolfSSL forces an Ed25519 that is many times slower, to keep a signer's
 * secret from its branches. It signs nothing here. Other headers go by __XTENSA__. */
#undef __xtensa__

#define NO_BIG_INT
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
