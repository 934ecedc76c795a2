/* The linker sends the mesh's HMAC-SHA-256 here (--wrap). OpenSSL gives the same tags as wolfCrypt,
 * with the processor's SHA instructions, which nearly halves the time of a soak. One computation is
 * under way at a time, because no board pauses in the middle of one. */
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <string.h>

#include "mesh_station.h"

#define DIGEST_SIZE 32

/* wolfCrypt's headers clash with OpenSSL's. Its calls return 0 on success. */
int __wrap_wc_HmacSetKey(void *hmac, int type, const uint8_t *key, uint32_t size);
int __wrap_wc_HmacUpdate(void *hmac, const uint8_t *bytes, uint32_t size);
int __wrap_wc_HmacFinal(void *hmac, uint8_t *out);

static EVP_MAC_CTX *computation;

static bool prepare(void) {
    static char digest_name[] = "SHA256";
    const OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest_name, 0),
        OSSL_PARAM_construct_end()};
    EVP_MAC *algorithm = EVP_MAC_fetch(NULL, "HMAC", NULL);
    computation = algorithm != NULL ? EVP_MAC_CTX_new(algorithm) : NULL;
    EVP_MAC_free(algorithm);
    return computation != NULL && EVP_MAC_CTX_set_params(computation, parameters);
}

int __wrap_wc_HmacSetKey(void *hmac, int type, const uint8_t *key, uint32_t size) {
    static uint8_t last_key[MESH_KEY_SIZE];
    (void)hmac, (void)type;
    if (size != sizeof last_key) {
        return -1;
    }
    if (computation != NULL && memcmp(last_key, key, size) == 0) {
        return !EVP_MAC_init(computation, NULL, 0, NULL);
    }
    memcpy(last_key, key, size);
    return !((computation != NULL || prepare()) && EVP_MAC_init(computation, key, size, NULL));
}

int __wrap_wc_HmacUpdate(void *hmac, const uint8_t *bytes, uint32_t size) {
    (void)hmac;
    return !EVP_MAC_update(computation, bytes, size);
}

int __wrap_wc_HmacFinal(void *hmac, uint8_t *out) {
    size_t size = 0;
    (void)hmac;
    return !EVP_MAC_final(computation, out, &size, DIGEST_SIZE);
}
