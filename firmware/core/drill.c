#include "drill.h"

#include "bytes.h"
#include "count.h"
#include "outbox.h"

static bool draft_proof(bm_node *node) {
    const pb_StoredElection *election = bm_election(node);
    pb_DrillProof *answer = &bm_draft(node, pb_Message_drill_proof_tag)->body.drill_proof;
    uint8_t secret[BM_SCALAR_SIZE];
    bm_proof proof;
    answer->dealer = bm_job_take_dealer(node, secret);
    bm_binding binding = bm_bind(node, election->number, answer->dealer);
    bm_verdict verdict = bm_drill_prove(&node->crypto, &proof, secret, node->job.subject, &binding);
    bm_wipe(secret, sizeof secret);
    if (verdict != BM_GOOD) {
        return false;
    }
    memcpy(answer->nonce, node->job.subject, sizeof answer->nonce);
    answer->has_proof = true;
    answer->proof = bm_proof_to_wire(&proof);
    return true;
}

bm_outcome bm_handle_drill(bm_node *node) {
    if (!bm_key_is_live(node)) {
        return bm_refuse(pb_REASON_WRONG_STAGE, "the board has no live key");
    }
    /* Such a board refuses to decrypt, so its proofs would be false comfort. */
    if (!node->self_test.passed) {
        return BM_FAILED_SELF_TEST;
    }
    /* The proofs come from RAM, and the key has to survive the next power cut. */
    if (!bm_key_store_scrub(&node->store)) {
        return BM_NOT_SAVED;
    }
    node->job = (bm_job){.draft_next = draft_proof,
                         .asker = node->inbox.origin.peer,
                         .dealers = bm_all_guardians(bm_charter(node))};
    memcpy(node->job.subject, node->letter.message.body.drill.nonce, sizeof node->job.subject);
    return BM_ACCEPTED;
}
