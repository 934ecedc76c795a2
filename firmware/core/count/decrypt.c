#include "decrypt.h"

#include "bytes.h"
#include "protocol/charter.h"
#include "protocol/poll_state.h"
#include "protocol/request.h"
#include "runtime/outbox.h"
#include "runtime/runtime.h"

static bool draft_shares(bm_job *job, bm_runtime *runtime) {
    const pb_StoredElection *election = bm_election(runtime);
    pb_Shares *shares = &bm_draft(runtime, pb_Message_shares_tag)->body.shares;
    memcpy(shares->request_digest, job->subject, sizeof shares->request_digest);
    shares->index = job->index;
    while (job->dealers != 0 && shares->shares_count < pb_arraysize(pb_Shares, shares)) {
        pb_Share *share = &shares->shares[shares->shares_count++];
        uint8_t secret[BM_SCALAR_SIZE];
        bm_proof proof;
        share->dealer = bm_job_take_dealer(job, runtime, secret);
        bm_binding binding = bm_bind(runtime, election->number, share->dealer);
        bm_verdict verdict = bm_decrypt_share(&runtime->crypto, share->share.bytes, &proof, secret,
                                              election->extended_hash, &binding);
        bm_wipe(secret, sizeof secret);
        if (verdict != BM_GOOD) {
            return false;
        }
        share->share.size = (pb_size_t)bm_element_size(&runtime->crypto);
        share->has_proof = true;
        share->proof = bm_proof_to_wire(&proof);
    }
    return true;
}

static bm_outcome check_chunk(const bm_runtime *runtime, const pb_Decrypt *chunk) {
    const pb_StoredElection *election = bm_election(runtime);
    if (bm_poll_state_of(election) != BM_POLL_LOCKED) {
        return bm_refuse(pb_REASON_WRONG_STAGE, "the board is not locked on a request");
    }
    uint8_t locked_digest[BM_DIGEST_SIZE];
    bm_request_digest(locked_digest, election->charter_digest, &election->locked);
    if (!bm_same_digest(chunk->request_digest, locked_digest)) {
        return BM_LOCKED_ON_OTHER;
    }
    size_t element_size = bm_element_size(&runtime->crypto);
    if (chunk->pad.size != element_size || chunk->data.size != element_size ||
        chunk->dealers == 0 || (chunk->dealers & ~bm_all_guardians(&election->charter)) != 0) {
        return bm_refuse(pb_REASON_MALFORMED, "the ciphertext or its dealers do not fit");
    }
    if (!bm_request_includes(&election->locked, chunk)) {
        return bm_refuse(pb_REASON_BAD_CHUNK, "the ciphertext is not in the approved request");
    }
    return runtime->self_test.passed ? BM_ACCEPTED : BM_FAILED_SELF_TEST;
}

bm_outcome bm_handle_decrypt(bm_job *job, bm_runtime *runtime) {
    const pb_Decrypt *chunk = &runtime->received.message.body.decrypt;
    bm_outcome outcome = check_chunk(runtime, chunk);
    if (bm_refused(outcome)) {
        return outcome;
    }
    /* A lock that only one copy holds could be lost, and the board asked a second time. */
    if (!bm_key_store_repair(&runtime->store)) {
        return BM_NOT_SAVED;
    }
    switch (bm_decrypt_begin(&runtime->crypto, chunk->pad.bytes, chunk->data.bytes)) {
    case BM_GOOD:
        break;
    case BM_BROKEN:
        return bm_refuse(pb_REASON_HARDWARE, "the arithmetic failed");
    default:
        return bm_refuse(pb_REASON_OUTSIDE_GROUP, "the ciphertext is outside the group");
    }
    *job = (bm_job){.draft_next = draft_shares,
                    .asker = runtime->inbox.origin.peer,
                    .dealers = chunk->dealers,
                    .index = chunk->index};
    memcpy(job->subject, chunk->request_digest, sizeof job->subject);
    return BM_ACCEPTED;
}
