#include "ceremony.h"

#include <string.h>

#include "entries.h"
#include "outbox.h"
#include "rounds.h"

#define PAUSE_WHEN_STUCK_MS 1000U

static pb_Round first_round(const bm_node *node) {
    switch (bm_election(node)->stage) {
    case pb_STAGE_CEREMONY:
        return pb_ROUND_COMMIT;
    case pb_STAGE_CONFIRMED:
        return bm_entry_is_mine(node, BM_ENTRY_CONFIRM) ? pb_ROUND_CONFIRM : pb_ROUND_COMMIT;
    default:
        return bm_key_is_live(node) ? pb_ROUND_DONE : pb_ROUND_NONE;
    }
}

/* Entries that the journal has are checked again, but never made again. */
static void start_over(bm_node *node) {
    bm_wipe(&node->ceremony, sizeof node->ceremony);
    node->ceremony.round = first_round(node);
}

void bm_ceremony_resume(bm_node *node) {
    const pb_StoredElection *election = bm_election(node);
    memset(&node->gossip, 0, sizeof node->gossip);
    bm_wipe(&node->journal, sizeof node->journal);
    node->proposal.kind = BM_PROPOSES_NOTHING;
    if (election->stage != pb_STAGE_IDLE) {
        /* Other firmware may have stored a suite that this one lacks. No other suite will do. */
        if (!bm_crypto_select(&node->crypto, election->charter.suite)) {
            node->self_test.passed = false;
        }
        bm_journal_open(&node->journal, node->port, node->port_context, election->seed);
    }
    start_over(node);
}

/* A board that has confirmed never voids its key: the last signature may exist unseen. */
static bool store_void(bm_node *node, uint32_t accuser, uint32_t accused, pb_Fault fault) {
    if (bm_election(node)->stage != pb_STAGE_CEREMONY) {
        return false;
    }
    pb_KeyStore next = node->store.contents;
    next.election.stage = pb_STAGE_VOID;
    next.election.accuser = accuser;
    next.election.accused = accused;
    next.election.fault = fault;
    bool stored = bm_key_store_replace(&node->store, &next);
    start_over(node);
    return stored;
}

/* Reached only from STAGE_VOID, so the key that it may open can never go live. */
static bool write_complaint(bm_node *node) {
    const pb_StoredElection *election = bm_election(node);
    if (!bm_key_store_settle(&node->store)) {
        return false;
    }
    pb_Complaint *complaint = &bm_draft(node, pb_Message_complaint_tag)->body.complaint;
    complaint->accused = election->accused;
    complaint->fault = election->fault;
    bm_evidence_digest(node, complaint->evidence_digest, election->accused);
    if (election->fault == pb_FAULT_BAD_BACKUP) {
        complaint->opened_key.size = BM_SCALAR_SIZE;
        bm_coefficient(&node->crypto, complaint->opened_key.bytes, election->seed, 0);
    }
    return bm_entry_write(node);
}

static bool write_live(bm_node *node) {
    pb_Live *live = &bm_draft(node, pb_Message_live_tag)->body.live;
    memcpy(live->key_fingerprint, bm_election(node)->key_fingerprint, BM_DIGEST_SIZE);
    return bm_key_store_settle(&node->store) && bm_entry_write(node);
}

static uint32_t go_on_if(bm_node *node, bool succeeded) {
    if (!succeeded) {
        start_over(node);
        node->ceremony.paused = true;
        node->ceremony.paused_at_ms = bm_now_ms(node);
    }
    return 0;
}

static uint32_t run_round(bm_node *node) {
    bm_step step = bm_round_step(node);
    switch (step.kind) {
    case BM_STEP_WAITING:
        return BM_REST_FOREVER;
    case BM_STEP_ROUND_OVER:
        node->ceremony.round++;
        node->gossip.quiet_since_ms = bm_now_ms(node);
        node->gossip.fruitless_asks = 0;
        return 0;
    case BM_STEP_FAULT:
        return go_on_if(node,
                        store_void(node, bm_election(node)->number, step.accused, step.fault));
    default:
        return go_on_if(node, step.kind == BM_STEP_WORKED);
    }
}

uint32_t bm_ceremony_work(bm_node *node) {
    const pb_StoredElection *election = bm_election(node);
    if (election->stage == pb_STAGE_IDLE || !node->self_test.passed) {
        return BM_REST_FOREVER;
    }
    if (node->ceremony.paused) {
        uint32_t rest_ms = bm_remaining_ms(node, node->ceremony.paused_at_ms, PAUSE_WHEN_STUCK_MS);
        node->ceremony.paused = rest_ms != 0;
        return rest_ms;
    }
    if (bm_key_is_live(node)) {
        return bm_entry_is_mine(node, BM_ENTRY_LIVE) ? BM_REST_FOREVER
                                                     : go_on_if(node, write_live(node));
    }
    uint32_t accuser = bm_entries_accuser(node);
    if (election->stage == pb_STAGE_VOID) {
        bool owes_complaint =
            election->accuser == election->number && !bm_entry_is_mine(node, BM_ENTRY_COMPLAINT);
        return owes_complaint ? go_on_if(node, write_complaint(node)) : BM_REST_FOREVER;
    }
    if (accuser == 0) {
        return run_round(node);
    }
    return election->stage == pb_STAGE_CONFIRMED
               ? BM_REST_FOREVER
               : go_on_if(node, store_void(node, accuser, 0, pb_FAULT_NONE));
}

uint32_t bm_ceremony_waiting_for(const bm_node *node) {
    return bm_entries_accuser(node) != 0 ? 0 : bm_entries_missing_from(node, bm_round_needs(node));
}
