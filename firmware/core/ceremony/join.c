#include "join.h"

#include "bytes.h"
#include "ceremony.h"
#include "ceremony_state.h"
#include "runtime/runtime.h"

bm_outcome bm_offer_check(const bm_runtime *runtime, const bm_signed_message *offer) {
    const pb_Charter *charter = &offer->message.body.offer;
    uint8_t digest[BM_DIGEST_SIZE];
    bm_charter_digest(digest, charter);
    if (!bm_same_digest(digest, offer->message.charter) ||
        !bm_signed_by(offer, charter->tallier_key)) {
        return bm_refuse(pb_REASON_BAD_SIGNATURE, "the charter is not signed by its tallier");
    }
    if (bm_charter_number(charter, runtime->identity_key) == 0) {
        return bm_refuse(pb_REASON_BAD_CHARTER, "this board is not on the roster");
    }
    return bm_charter_check(charter);
}

static bm_key_event join_event(const bm_runtime *runtime, bool abandon) {
    return abandon && bm_key_is(runtime, BM_KEY_CONFIRMED) ? BM_KEY_ON_ABANDON : BM_KEY_ON_CHARTER;
}

bm_outcome bm_join_check(const bm_runtime *runtime, const pb_Charter *charter, bool abandon) {
    bool allowed = bm_key_allows(bm_election(runtime), join_event(runtime, abandon));
    if (!runtime->self_test.passed) {
        return BM_FAILED_SELF_TEST;
    }
    if (!allowed && bm_key_is(runtime, BM_KEY_LIVE)) {
        return bm_refuse(pb_REASON_HOLDS_KEY, "the board holds the live key of an election");
    }
    if (!bm_key_is(runtime, BM_KEY_NONE) &&
        bm_charter_same_election(charter, bm_charter(runtime)) &&
        charter->attempt <= bm_charter(runtime)->attempt) {
        return bm_refuse(pb_REASON_OTHER_CHARTER,
                         "the board approved another charter for this attempt or a later one");
    }
    if (!allowed) {
        return bm_refuse(pb_REASON_HOLDS_KEY, "the board has confirmed a key that is not yet live");
    }
    return BM_ACCEPTED;
}

bm_outcome bm_join(bm_ceremony *ceremony, const pb_Charter *charter, bool abandon) {
    bm_runtime *runtime = ceremony->runtime;
    bm_outcome outcome = bm_join_check(runtime, charter, abandon);
    if (bm_refused(outcome)) {
        return outcome;
    }
    pb_KeyStore next = runtime->store.contents;
    pb_StoredElection *election = &next.election;
    bm_key_apply(election, join_event(runtime, abandon));
    next.has_election = true;
    election->has_charter = true;
    election->charter = *charter;
    election->number = bm_charter_number(charter, runtime->identity_key);
    bm_charter_digest(election->charter_digest, charter);
    if (!runtime->port->random(runtime->port_context, election->seed, sizeof election->seed)) {
        bm_wipe(&next, sizeof next);
        return BM_NO_RANDOMNESS;
    }
    if (!bm_key_store_replace(&runtime->store, &next)) {
        return BM_NOT_SAVED;
    }
    bm_ceremony_resume(ceremony);
    return BM_ACCEPTED;
}
