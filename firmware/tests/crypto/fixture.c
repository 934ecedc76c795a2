#include "fixture.h"

#include <string.h>

void fixture_bytes(uint8_t *out, size_t size, const char *label, uint32_t counter) {
    for (size_t at = 0; at < size; at += BM_DIGEST_SIZE) {
        uint8_t digest[BM_DIGEST_SIZE];
        bm_hash hash;
        bm_hash_begin(&hash, label);
        bm_hash_number(&hash, counter);
        bm_hash_number(&hash, (uint32_t)at);
        bm_hash_end(&hash, digest);
        memcpy(out + at, digest, size - at < sizeof digest ? size - at : sizeof digest);
    }
}

static bool draw(void *context, uint8_t *out, size_t size) {
    fixture *f = context;
    fixture_bytes(out, size, "random", f->random_is_stuck ? 0 : ++f->draws);
    return !f->random_fails;
}

static uint32_t now_ms(void *context) {
    (void)context;
    return 0;
}

static void yield_cpu(void *context) {
    fixture *f = context;
    f->yields++;
}

static bool read_commitment(void *context, uint8_t *element, uint32_t guardian, uint32_t index) {
    const fixture *f = context;
    (void)guardian;
    memcpy(element, f->commitments[index], bm_element_size(&f->crypto));
    return !f->flash_fails;
}

bm_self_test fixture_start(fixture *f, uint32_t suite, const bm_accelerator *accelerator) {
    memset(f, 0, sizeof *f);
    fixture_bytes(f->charter_digest, sizeof f->charter_digest, "charter", 0);
    fixture_bytes(f->dealer_seed, sizeof f->dealer_seed, "seed", 0);
    f->reader = (bm_commitments){.read = read_commitment, .context = f};
    const bm_crypto_hooks hooks = {.random = draw,
                                   .now_ms = now_ms,
                                   .yield = yield_cpu,
                                   .context = f,
                                   .accelerator = accelerator};
    bm_self_test result = bm_crypto_start(&f->crypto, &hooks);
    result.passed = result.passed && bm_crypto_select(&f->crypto, suite);
    return result;
}

bm_binding fixture_binding(const fixture *f, uint32_t subject) {
    return (bm_binding){
        .charter_digest = f->charter_digest, .guardian = DEALER, .subject = subject};
}

bool fixture_announce(fixture *f) {
    for (uint32_t index = 0; index < QUORUM; index++) {
        const bm_binding binding = fixture_binding(f, index);
        uint8_t secret[BM_SCALAR_SIZE];
        bm_coefficient(&f->crypto, secret, f->dealer_seed, index);
        if (bm_coefficient_prove(&f->crypto, f->commitments[index], &f->proofs[index], secret,
                                 &binding) != BM_GOOD) {
            return false;
        }
    }
    return true;
}
