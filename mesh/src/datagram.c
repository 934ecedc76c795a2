#include "datagram.h"

#include <string.h>

#ifndef WOLFSSL_USER_SETTINGS
#include <wolfssl/options.h>
#endif
#include <wolfssl/wolfcrypt/settings.h>
#include <wolfssl/wolfcrypt/hmac.h>

#include "bytes.h"

static bool compute_tag(uint8_t out[MESH_TAG_SIZE], const uint8_t *bytes, size_t size,
                        const uint8_t key[MESH_KEY_SIZE]) {
    Hmac hmac;
    uint8_t digest[WC_SHA256_DIGEST_SIZE];
    if (wc_HmacInit(&hmac, NULL, INVALID_DEVID) != 0) {
        return false;
    }
    bool done = wc_HmacSetKey(&hmac, WC_SHA256, key, MESH_KEY_SIZE) == 0 &&
                wc_HmacUpdate(&hmac, bytes, (word32)size) == 0 && wc_HmacFinal(&hmac, digest) == 0;
    wc_HmacFree(&hmac);
    if (done) {
        memcpy(out, digest, MESH_TAG_SIZE);
    }
    return done;
}

/* Takes the same time wherever they differ. */
static bool tags_equal(const uint8_t a[MESH_TAG_SIZE], const uint8_t b[MESH_TAG_SIZE]) {
    volatile uint8_t difference = 0;
    for (size_t i = 0; i < MESH_TAG_SIZE; i++) {
        difference = (uint8_t)(difference | (a[i] ^ b[i]));
    }
    return difference == 0;
}

size_t mesh_datagram_seal(uint8_t *out, const mesh_datagram *datagram,
                          const uint8_t key[MESH_KEY_SIZE]) {
    const mesh_header *header = &datagram->header;
    memmove(out + MESH_HEADER_SIZE, datagram->payload, datagram->size);
    out[0] = MESH_DATAGRAM_VERSION;
    out[1] = (uint8_t)header->kind;
    out[2] = header->hops_left;
    mesh_put32(out + 3, header->source);
    mesh_put32(out + 7, header->destination);
    mesh_put32(out + 11, header->boot_id);
    mesh_put32(out + 15, header->sequence);
    size_t tagged = MESH_HEADER_SIZE + datagram->size;
    return compute_tag(out + tagged, out, tagged, key) ? tagged + MESH_TAG_SIZE : 0;
}

mesh_datagram_result mesh_datagram_open(mesh_datagram *out, const uint8_t *bytes, size_t size,
                                        const uint8_t key[MESH_KEY_SIZE]) {
    if (size <= MESH_OVERHEAD || size > MESH_MTU_DEFAULT || bytes[0] != MESH_DATAGRAM_VERSION) {
        return MESH_DATAGRAM_MALFORMED;
    }
    size_t tagged = size - MESH_TAG_SIZE;
    uint8_t tag[MESH_TAG_SIZE];
    if (!compute_tag(tag, bytes, tagged, key) || !tags_equal(tag, bytes + tagged)) {
        return MESH_DATAGRAM_UNAUTHENTIC;
    }
    if (bytes[1] < MESH_KIND_DATA || bytes[1] > MESH_KIND_RECEIPT) {
        return MESH_DATAGRAM_MALFORMED;
    }
    out->header = (mesh_header){
        .kind = (mesh_kind)bytes[1],
        .hops_left = bytes[2],
        .source = mesh_get32(bytes + 3),
        .destination = mesh_get32(bytes + 7),
        .boot_id = mesh_get32(bytes + 11),
        .sequence = mesh_get32(bytes + 15),
    };
    out->payload = bytes + MESH_HEADER_SIZE;
    out->size = size - MESH_OVERHEAD;
    return MESH_DATAGRAM_OK;
}
