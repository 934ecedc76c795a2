/* The one place that includes wolfSSL, whose settings must come before its other headers. */
#ifndef BM_WOLFCRYPT_H
#define BM_WOLFCRYPT_H

/* With WOLFSSL_USER_SETTINGS, settings.h includes the build's own user_settings.h. */
#ifndef WOLFSSL_USER_SETTINGS
#include <wolfssl/options.h>
#endif
#include <wolfssl/wolfcrypt/settings.h>

#include <wolfssl/wolfcrypt/ed25519.h>
#include <wolfssl/wolfcrypt/sha256.h>

#endif
