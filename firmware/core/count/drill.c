#include "drill.h"

#include "protocol/charter.h"
#include "runtime/outbox.h"
#include "runtime/runtime.h"

static bool draft_proof(bm_job *job, bm_runtime *runtime) {
    const pb_StoredElection *election = bm_election(runtime);
    pb_DrillProof *answer = &bm_draft(runtime, pb_Message_drill_proof_tag)->body.drill_proof;
    uint8_t secret[BM_SCALAR_SIZE];
    bm_proof proof;
    answer->dealer = bm_job_take_dealer(job, runtime, secret);
    bm_binding binding = bm_bind(runtime, election->number, answer->dealer);
    bm_verdict verdict = bm_drill_prove(&runtime->crypto, &proof, secret, job->subject, &binding);
    bm_wipe(secret, sizeof secret);
    if (verdict != BM_GOOD) {
        return false;
    }
    memcpy(answer->nonce, job->subject, sizeof answer->nonce);
    answer->has_proof = true;
    answer->proof = bm_proof_to_wire(&proof);
    return true;
}

bm_outcome bm_handle_drill(bm_job *job, bm_runtime *runtime) {
    if (!bm_key_is(runtime, BM_KEY_LIVE)) {
        return BM_NO_LIVE_KEY;
    }
    /* Such a board refuses to decrypt, so its proofs would mislead. */
    if (!runtime->self_test.passed) {
        return BM_FAILED_SELF_TEST;
    }
    /* The proofs come from RAM, and the key has to survive the next power cut. */
    if (!bm_key_store_scrub(&runtime->store)) {
        return BM_NOT_SAVED;
    }
    *job = (bm_job){.draft_next = draft_proof,
                    .asker = runtime->inbox.origin.peer,
                    .dealers = bm_all_guardians(bm_charter(runtime))};
    memcpy(job->subject, runtime->received.message.body.drill.nonce, sizeof job->subject);
    return BM_ACCEPTED;
}
