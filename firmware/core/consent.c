#include "consent.h"

#include "bytes.h"
#include "ceremony.h"
#include "outbox.h"
#include "request.h"

static bool same_election(const pb_Charter *a, const pb_Charter *b) {
    return memcmp(a->election_id, b->election_id, sizeof a->election_id) == 0 &&
           memcmp(a->tallier_key, b->tallier_key, sizeof a->tallier_key) == 0;
}

static bm_outcome check_offer(const bm_node *node, const bm_letter *offer) {
    const pb_Charter *charter = &offer->message.body.offer;
    uint8_t digest[BM_DIGEST_SIZE];
    bm_charter_digest(digest, charter);
    if (!bm_same_digest(digest, offer->message.charter) ||
        !bm_signed_by(offer, charter->tallier_key)) {
        return bm_refuse(pb_REASON_BAD_SIGNATURE, "the charter is not signed by its tallier");
    }
    if (bm_charter_number(charter, node->identity_key) == 0) {
        return bm_refuse(pb_REASON_BAD_CHARTER, "this board is not on the roster");
    }
    return bm_charter_check(charter);
}

static bm_outcome check_free_for(const bm_node *node, const pb_Charter *charter,
                                 bool abandon_confirmed) {
    pb_Stage stage = bm_election(node)->stage;
    if (!node->self_test.passed) {
        return BM_FAILED_SELF_TEST;
    }
    if (bm_key_is_live(node)) {
        return bm_refuse(pb_REASON_HOLDS_KEY, "the board holds the live key of an election");
    }
    if (stage != pb_STAGE_IDLE && same_election(charter, bm_charter(node)) &&
        charter->attempt <= bm_charter(node)->attempt) {
        return bm_refuse(pb_REASON_OTHER_CHARTER,
                         "the board approved another charter for this attempt or a later one");
    }
    if (stage == pb_STAGE_CONFIRMED && !abandon_confirmed) {
        return bm_refuse(pb_REASON_HOLDS_KEY, "the board has confirmed a key that is not yet live");
    }
    return BM_ACCEPTED;
}

static bm_outcome adopt(bm_node *node, const pb_Charter *charter, bool abandon_confirmed) {
    bm_outcome outcome = check_free_for(node, charter, abandon_confirmed);
    if (bm_refused(outcome)) {
        return outcome;
    }
    pb_KeyStore next = node->store.contents;
    pb_StoredElection *election = &next.election;
    bm_wipe(election, sizeof *election);
    next.has_election = true;
    election->stage = pb_STAGE_CEREMONY;
    election->has_charter = true;
    election->charter = *charter;
    election->number = bm_charter_number(charter, node->identity_key);
    bm_charter_digest(election->charter_digest, charter);
    if (!node->port->random(node->port_context, election->seed, sizeof election->seed)) {
        bm_wipe(&next, sizeof next);
        return BM_NO_RANDOMNESS;
    }
    if (!bm_key_store_replace(&node->store, &next)) {
        return BM_NOT_SAVED;
    }
    bm_ceremony_resume(node);
    return BM_ACCEPTED;
}

static bool already_serves(const bm_node *node, const pb_Message *offer) {
    return bm_election(node)->stage != pb_STAGE_IDLE &&
           bm_same_digest(offer->charter, bm_election(node)->charter_digest);
}

bm_outcome bm_handle_approve_charter(bm_node *node) {
    const pb_ApproveCharter *command = &node->letter.message.body.approve_charter;
    bm_letter offer;
    if (!bm_envelope_open(&offer, command->offer.bytes, command->offer.size) ||
        offer.message.version != BM_WIRE_VERSION ||
        offer.message.which_body != pb_Message_offer_tag) {
        return bm_refuse(pb_REASON_MALFORMED, "the offer cannot be read");
    }
    bm_outcome outcome = check_offer(node, &offer);
    if (bm_refused(outcome) || already_serves(node, &offer.message)) {
        return outcome;
    }
    return adopt(node, &offer.message.body.offer, command->abandon_confirmed);
}

/* A press that is not yet read was made while the board checked this proposal, or one before it. */
static void forget_press(bm_node *node) {
    (void)node->port->button_pressed(node->port_context);
}

static bool is_proposed(const bm_node *node, const pb_Message *offer) {
    if (node->proposal.kind != BM_PROPOSES_CHARTER) {
        return false;
    }
    uint8_t digest[BM_DIGEST_SIZE];
    bm_charter_digest(digest, &node->proposal.charter);
    return bm_same_digest(digest, offer->charter);
}

/* The button gives up a confirmed key only for a new attempt at the same button-run election. */
static bool button_may_abandon(const bm_node *node, const pb_Charter *charter) {
    return bm_charter(node)->policy == pb_POLICY_BUTTON && same_election(charter, bm_charter(node));
}

bm_outcome bm_handle_offer(bm_node *node) {
    const pb_Charter *charter = &node->letter.message.body.offer;
    bm_outcome outcome = check_offer(node, &node->letter);
    if (bm_refused(outcome) || already_serves(node, &node->letter.message)) {
        return outcome;
    }
    if (charter->policy != pb_POLICY_BUTTON) {
        return bm_refuse(pb_REASON_USB_ONLY, "an audited charter is approved over USB");
    }
    outcome = check_free_for(node, charter, button_may_abandon(node, charter));
    if (!bm_refused(outcome) && !is_proposed(node, &node->letter.message)) {
        forget_press(node);
        node->proposal.kind = BM_PROPOSES_CHARTER;
        node->proposal.charter = *charter;
    }
    return outcome;
}

static bool has_approved(const bm_node *node, const pb_Request *request) {
    return bm_election(node)->has_approved &&
           bm_request_same(request, &bm_election(node)->approved);
}

static bm_outcome check_approvable(const bm_node *node, const pb_Request *request, bool replace) {
    const pb_StoredElection *election = bm_election(node);
    if (!bm_key_is_live(node)) {
        return bm_refuse(pb_REASON_WRONG_STAGE, "the board has no live key");
    }
    if (election->has_locked && !bm_request_same(request, &election->locked)) {
        return bm_refuse(pb_REASON_OTHER_REQUEST, "the board is locked on another request");
    }
    if (election->has_approved && !has_approved(node, request) && !replace) {
        return bm_refuse(pb_REASON_OTHER_REQUEST, "the holder has approved another request");
    }
    return bm_request_check(request, &election->charter);
}

static bm_outcome approve(bm_node *node, const pb_Request *request, bool replace) {
    bm_outcome outcome = check_approvable(node, request, replace);
    if (bm_refused(outcome) || has_approved(node, request)) {
        return outcome;
    }
    pb_KeyStore next = node->store.contents;
    next.election.has_approved = true;
    next.election.approved = *request;
    node->proposal.kind = BM_PROPOSES_NOTHING;
    return bm_key_store_replace(&node->store, &next) ? BM_ACCEPTED : BM_NOT_SAVED;
}

bm_outcome bm_handle_approve_request(bm_node *node) {
    const pb_ApproveRequest *command = &node->letter.message.body.approve_request;
    return approve(node, &command->request, command->replace);
}

static bm_outcome send_approval(bm_node *node) {
    const pb_StoredElection *election = bm_election(node);
    if (!bm_key_store_settle(&node->store)) {
        return BM_NOT_SAVED;
    }
    pb_Approval *approval = &bm_draft(node, pb_Message_approval_tag)->body.approval;
    uint8_t digest[BM_DIGEST_SIZE];
    bm_request_digest(approval->request_digest, election->charter_digest, &election->approved);
    bm_approval_digest(digest, approval->request_digest, election->number);
    if (!bm_sign(approval->signature, node->store.contents.identity_seed, node->identity_key,
                 digest)) {
        return bm_refuse(pb_REASON_HARDWARE, "the board could not sign");
    }
    bm_send_signed(node, node->inbox.origin.peer);
    return BM_ACCEPTED;
}

bm_outcome bm_handle_request(bm_node *node) {
    const pb_Request *request = &node->letter.message.body.request;
    bm_outcome outcome = check_approvable(node, request, false);
    if (bm_refused(outcome)) {
        return outcome;
    }
    if (has_approved(node, request)) {
        return send_approval(node);
    }
    if (node->proposal.kind == BM_PROPOSES_REQUEST &&
        bm_request_same(request, &node->proposal.request)) {
        return BM_ACCEPTED;
    }
    if (bm_charter(node)->policy == pb_POLICY_BUTTON && !bm_election(node)->has_locked) {
        forget_press(node);
        node->proposal.kind = BM_PROPOSES_REQUEST;
        node->proposal.request = *request;
    }
    return BM_ACCEPTED;
}

/* A refusal needs no answer here: the tallier repeats its proposal, and is refused in words. */
void bm_consent_pressed(bm_node *node) {
    bm_proposal *proposal = &node->proposal;
    if (proposal->kind == BM_PROPOSES_CHARTER) {
        adopt(node, &proposal->charter, button_may_abandon(node, &proposal->charter));
    } else if (proposal->kind == BM_PROPOSES_REQUEST) {
        approve(node, &proposal->request, false);
    }
    proposal->kind = BM_PROPOSES_NOTHING;
}
