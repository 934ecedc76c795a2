/* The linker sends the production code's Ed25519 calls through here (--wrap), so that they take a
 * board's time. A signature that was seen being made is not checked again: that would be most of a
 * run's real time. Any other gets the real check. */
#include "bytes.h"
#include "processor.h"

/* Generous for all three chips. Nothing pumps meanwhile. */
#define SIGN_US 25000U
#define VERIFY_US 50000U

#define MEMORY_SIZE 4096U

typedef struct {
    uint8_t signature[BM_SIGNATURE_SIZE];
    uint8_t key[BM_IDENTITY_KEY_SIZE];
    uint8_t digest[BM_DIGEST_SIZE];
} statement;

__typeof__(bm_sign) __real_bm_sign, __wrap_bm_sign;
__typeof__(bm_signature_holds) __real_bm_signature_holds, __wrap_bm_signature_holds;

static statement statement_of(const uint8_t *signature, const uint8_t *key, const uint8_t *digest) {
    statement made;
    memcpy(made.signature, signature, sizeof made.signature);
    memcpy(made.key, key, sizeof made.key);
    memcpy(made.digest, digest, sizeof made.digest);
    return made;
}

static statement *place_for(const uint8_t digest[BM_DIGEST_SIZE]) {
    static statement memory[MEMORY_SIZE];
    return &memory[bm_read_u32(digest) % MEMORY_SIZE];
}

static void spend(uint32_t duration_us) {
    if (sim_board_running() != NULL) {
        sim_board_spend(sim_board_running(), duration_us);
    }
}

/* A signature made with a seed that is not the key's does not hold. */
static bool is_pair(const uint8_t seed[BM_SEED_SIZE], const uint8_t key[BM_IDENTITY_KEY_SIZE]) {
    static struct {
        uint8_t seed[BM_SEED_SIZE];
        uint8_t key[BM_IDENTITY_KEY_SIZE];
        bool known;
    } pairs[UINT8_MAX + 1];
    __typeof__(pairs[0]) *pair = &pairs[seed[0]];
    if (!pair->known || memcmp(pair->seed, seed, BM_SEED_SIZE) != 0) {
        memcpy(pair->seed, seed, BM_SEED_SIZE);
        pair->known = bm_identity_key(pair->key, seed);
    }
    return pair->known && memcmp(pair->key, key, BM_IDENTITY_KEY_SIZE) == 0;
}

bool __wrap_bm_sign(uint8_t out[BM_SIGNATURE_SIZE], const uint8_t seed[BM_SEED_SIZE],
                    const uint8_t key[BM_IDENTITY_KEY_SIZE], const uint8_t digest[BM_DIGEST_SIZE]) {
    spend(SIGN_US);
    bool made = __real_bm_sign(out, seed, key, digest);
    if (made && is_pair(seed, key)) {
        *place_for(digest) = statement_of(out, key, digest);
    }
    return made;
}

bool __wrap_bm_signature_holds(const uint8_t signature[BM_SIGNATURE_SIZE],
                               const uint8_t key[BM_IDENTITY_KEY_SIZE],
                               const uint8_t digest[BM_DIGEST_SIZE]) {
    spend(VERIFY_US);
    statement claimed = statement_of(signature, key, digest);
    return memcmp(place_for(digest), &claimed, sizeof claimed) == 0 ||
           __real_bm_signature_holds(signature, key, digest);
}
