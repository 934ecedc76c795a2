#include "count.h"

#include "bytes.h"
#include "outbox.h"
#include "request.h"

static uint32_t count_of(uint32_t guardians) {
    return (uint32_t)__builtin_popcount(guardians);
}

/* Stops at a quorum, since a slow board answers nobody while it checks signatures. */
static uint32_t approvers(bm_node *node, const pb_Lock *lock) {
    const pb_Charter *charter = bm_charter(node);
    uint8_t request_digest[BM_DIGEST_SIZE];
    bm_request_digest(request_digest, bm_election(node)->charter_digest, &lock->request);
    uint32_t guardians = 0;
    for (size_t i = 0; i < lock->approvals_count && count_of(guardians) < charter->quorum; i++) {
        const pb_Endorsement *approval = &lock->approvals[i];
        uint8_t digest[BM_DIGEST_SIZE];
        bm_approval_digest(digest, request_digest, approval->guardian);
        if (bm_on_roster(charter, approval->guardian) &&
            bm_signature_holds(approval->signature,
                               charter->roster[approval->guardian - 1].identity_key, digest)) {
            guardians |= bm_guardian_bit(approval->guardian);
        }
        bm_breathe(node);
    }
    return guardians;
}

bm_outcome bm_handle_lock(bm_node *node) {
    const pb_Lock *lock = &node->letter.message.body.lock;
    const pb_StoredElection *election = bm_election(node);
    if (election->stage == pb_STAGE_LOCKED) {
        return bm_request_same(&lock->request, &election->locked)
                   ? BM_ACCEPTED
                   : bm_refuse(pb_REASON_OTHER_REQUEST, "the board is locked on another request");
    }
    if (election->stage != pb_STAGE_LIVE) {
        return bm_refuse(pb_REASON_WRONG_STAGE, "the board has no live key");
    }
    bm_outcome outcome = bm_request_check(&lock->request, &election->charter);
    if (bm_refused(outcome)) {
        return outcome;
    }
    if (count_of(approvers(node, lock)) < election->charter.quorum) {
        return bm_refuse(pb_REASON_TOO_FEW_APPROVALS, "a quorum has not approved this request");
    }
    /* A signature cannot be taken back, so a withdrawn request may still have a quorum's. */
    if (election->has_approved && !bm_request_same(&lock->request, &election->approved)) {
        return bm_refuse(pb_REASON_OTHER_REQUEST, "the holder has approved another request");
    }
    pb_KeyStore next = node->store.contents;
    next.election.stage = pb_STAGE_LOCKED;
    next.election.has_locked = true;
    next.election.locked = lock->request;
    node->proposal.kind = BM_PROPOSES_NOTHING;
    return bm_key_store_replace(&node->store, &next) ? BM_ACCEPTED : BM_NOT_SAVED;
}

uint32_t bm_job_take_dealer(bm_node *node, uint8_t secret[BM_SCALAR_SIZE]) {
    const pb_StoredElection *election = bm_election(node);
    uint32_t dealer = (uint32_t)__builtin_ctz(node->job.dealers) + 1;
    node->job.dealers &= ~bm_guardian_bit(dealer);
    if (dealer == election->number) {
        bm_coefficient(&node->crypto, secret, election->seed, 0);
    } else {
        memcpy(secret, election->backups.bytes + (dealer - 1) * BM_SCALAR_SIZE, BM_SCALAR_SIZE);
    }
    return dealer;
}

static bool draft_shares(bm_node *node) {
    const pb_StoredElection *election = bm_election(node);
    pb_Shares *shares = &bm_draft(node, pb_Message_shares_tag)->body.shares;
    memcpy(shares->request_digest, node->job.subject, sizeof shares->request_digest);
    shares->index = node->job.index;
    while (node->job.dealers != 0 && shares->shares_count < pb_arraysize(pb_Shares, shares)) {
        pb_Share *share = &shares->shares[shares->shares_count++];
        uint8_t secret[BM_SCALAR_SIZE];
        bm_proof proof;
        share->dealer = bm_job_take_dealer(node, secret);
        bm_binding binding = bm_bind(node, election->number, share->dealer);
        bm_verdict verdict = bm_decrypt_share(&node->crypto, share->share.bytes, &proof, secret,
                                              election->extended_hash, &binding);
        bm_wipe(secret, sizeof secret);
        if (verdict != BM_GOOD) {
            return false;
        }
        share->share.size = (pb_size_t)bm_element_size(&node->crypto);
        share->has_proof = true;
        share->proof = bm_proof_to_wire(&proof);
    }
    return true;
}

static bm_outcome check_chunk(const bm_node *node, const pb_Decrypt *chunk) {
    const pb_StoredElection *election = bm_election(node);
    if (election->stage != pb_STAGE_LOCKED) {
        return bm_refuse(pb_REASON_WRONG_STAGE, "the board is not locked on a request");
    }
    uint8_t locked_digest[BM_DIGEST_SIZE];
    bm_request_digest(locked_digest, election->charter_digest, &election->locked);
    if (!bm_same_digest(chunk->request_digest, locked_digest)) {
        return bm_refuse(pb_REASON_OTHER_REQUEST, "the board is locked on another request");
    }
    size_t element_size = bm_element_size(&node->crypto);
    if (chunk->pad.size != element_size || chunk->data.size != element_size ||
        chunk->dealers == 0 || (chunk->dealers & ~bm_all_guardians(&election->charter)) != 0) {
        return bm_refuse(pb_REASON_MALFORMED, "the ciphertext or its dealers do not fit");
    }
    if (!bm_request_includes(&election->locked, chunk)) {
        return bm_refuse(pb_REASON_BAD_CHUNK, "the ciphertext is not in the approved request");
    }
    return node->self_test.passed ? BM_ACCEPTED : BM_FAILED_SELF_TEST;
}

bm_outcome bm_handle_decrypt(bm_node *node) {
    const pb_Decrypt *chunk = &node->letter.message.body.decrypt;
    bm_outcome outcome = check_chunk(node, chunk);
    if (bm_refused(outcome)) {
        return outcome;
    }
    /* A lock that only one copy holds could be lost, and the board asked a second time. */
    if (!bm_key_store_settle(&node->store)) {
        return BM_NOT_SAVED;
    }
    switch (bm_decrypt_begin(&node->crypto, chunk->pad.bytes, chunk->data.bytes)) {
    case BM_GOOD:
        break;
    case BM_BROKEN:
        return bm_refuse(pb_REASON_HARDWARE, "the arithmetic failed");
    default:
        return bm_refuse(pb_REASON_OUTSIDE_GROUP, "the ciphertext is outside the group");
    }
    node->job = (bm_job){.draft_next = draft_shares,
                         .asker = node->inbox.origin.peer,
                         .dealers = chunk->dealers,
                         .index = chunk->index};
    memcpy(node->job.subject, chunk->request_digest, sizeof node->job.subject);
    return BM_ACCEPTED;
}
