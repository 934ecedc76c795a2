#include "enrolment.h"

#include "bytes.h"
#include "ceremony/ceremony.h"
#include "fittings.h"
#include "node_state.h"
#include "runtime/polls.h"

/* Channels 12 and 13 are not allowed everywhere, and ESP-IDF's default country refuses them. */
#define HIGHEST_CHANNEL 11
#define SSID_PREFIX "bm-"

void bm_mesh_derive(const bm_node *node, uint8_t *out, size_t size, const char *purpose) {
    const pb_Enrolment *enrolment = &node->runtime.store.contents.enrolment;
    uint8_t digest[BM_DIGEST_SIZE];
    bm_hash_of(digest, purpose, enrolment->mesh_secret, sizeof enrolment->mesh_secret);
    memcpy(out, digest, size);
    bm_wipe(digest, sizeof digest);
}

static void derive_text(const bm_node *node, char *out, size_t capacity, const char *purpose) {
    uint8_t bytes[BM_DIGEST_SIZE];
    bm_mesh_derive(node, bytes, sizeof bytes, purpose);
    for (size_t i = 0; i + 1 < capacity; i++) {
        out[i] = "abcdefghijklmnopqrstuvwxyz234567"[bytes[i] % 32];
    }
    out[capacity - 1] = '\0';
    bm_wipe(bytes, sizeof bytes);
}

static void join_radio(bm_node *node) {
    bm_runtime *runtime = &node->runtime;
    bm_radio_settings settings = {.is_root = bm_role(runtime) == pb_ROLE_ROOT,
                                  .channel = (uint8_t)runtime->store.contents.enrolment.channel,
                                  .ssid = SSID_PREFIX};
    settings.fittings = bm_fittings_of(&runtime->store.contents.enrolment.fittings);
    size_t prefix_length = strlen(SSID_PREFIX);
    derive_text(node, settings.ssid + prefix_length, sizeof settings.ssid - prefix_length, "ssid");
    derive_text(node, settings.password, sizeof settings.password, "wifi password");
    bm_mesh_derive(node, settings.management_key, sizeof settings.management_key, "management key");
    bm_mesh_derive(node, &settings.mesh_id, 1, "mesh id");
    settings.mesh_id = (uint8_t)(1 + settings.mesh_id % 254);
    runtime->port->radio_join(runtime->port_context, &settings);
    bm_wipe(&settings, sizeof settings);
}

void bm_enrolment_resume(bm_node *node) {
    bm_runtime *runtime = &node->runtime;
    memset(runtime->identity_key, 0, sizeof runtime->identity_key);
    if (bm_role(runtime) == pb_ROLE_BLANK) {
        return;
    }
    if (bm_role(runtime) == pb_ROLE_GUARDIAN &&
        !bm_identity_key(runtime->identity_key, runtime->store.contents.identity_seed)) {
        runtime->self_test.passed = false;
    }
    mesh_membership membership = {.address = runtime->store.contents.address,
                                  .is_root = bm_role(runtime) == pb_ROLE_ROOT};
    bm_mesh_derive(node, membership.link_key, sizeof membership.link_key, "link key");
    mesh_station_join(&runtime->station, bm_now_ms(runtime), &membership);
    bm_wipe(&membership, sizeof membership);
    join_radio(node);
}

/* A root needs the identity only to pick its address, and does not keep it. */
static bool new_identity(bm_node *node, pb_KeyStore *next, pb_Role role) {
    uint8_t key[BM_IDENTITY_KEY_SIZE];
    bm_wipe(next, sizeof *next);
    if (!node->runtime.port->random(node->runtime.port_context, next->identity_seed,
                                    BM_SEED_SIZE) ||
        !bm_identity_key(key, next->identity_seed)) {
        return false;
    }
    next->address = bm_address_of(key);
    if (role == pb_ROLE_ROOT) {
        bm_wipe(next->identity_seed, sizeof next->identity_seed);
    }
    return true;
}

/* A guardian that is enrolled again, to rename it or to move it to another mesh, keeps its keys. */
bm_outcome bm_handle_enroll(bm_node *node) {
    bm_runtime *runtime = &node->runtime;
    const pb_Enrolment *enrolment = &runtime->received.message.body.enroll.enrolment;
    if ((enrolment->role != pb_ROLE_GUARDIAN && enrolment->role != pb_ROLE_ROOT) ||
        enrolment->channel < 1 || enrolment->channel > HIGHEST_CHANNEL) {
        return bm_refuse(pb_REASON_MALFORMED, "no such role or channel");
    }
    bool changes_role = enrolment->role != bm_role(runtime);
    if (changes_role && !bm_all_keys_allow(&runtime->store, BM_KEY_ON_NEW_ROLE)) {
        return bm_refuse(pb_REASON_HOLDS_KEY, "the board holds the key of an election");
    }
    pb_Fittings fittings = enrolment->fittings;
    bm_outcome outcome = bm_fittings_complete(runtime, &fittings);
    if (bm_refused(outcome)) {
        return outcome;
    }
    pb_KeyStore next = runtime->store.contents;
    if (changes_role && !new_identity(node, &next, enrolment->role)) {
        return BM_NO_RANDOMNESS;
    }
    next.has_enrolment = true;
    next.enrolment = *enrolment;
    next.enrolment.fittings = fittings;
    next.enrolment.has_fittings =
        fittings.has_led || fittings.has_button || fittings.transmit_dbm != 0;
    if (!bm_key_store_replace(&runtime->store, &next)) {
        return BM_NOT_SAVED;
    }
    bm_enrolment_resume(node);
    bm_proposal_clear(&node->proposal);
    bm_ceremony_resume(&node->ceremony);
    return BM_ACCEPTED;
}
