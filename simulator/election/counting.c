/* From a closed box to totals, which must be those that went into it. */
#include "bytes.h"
#include "question.h"
#include "steps.h"
#include "world/log.h"

static void write_holders_approval(sim_election *election, pb_Message *out, uint32_t number) {
    (void)number;
    out->which_body = pb_Message_approve_request_tag;
    out->body.approve_request = (pb_ApproveRequest){.has_request = true,
                                                    .request = election->subject->request,
                                                    .replace = election->subject == &election->box};
}

static bool has_approved(sim_election *election, uint32_t number, const pb_Message *message) {
    (void)number;
    const pb_Status *status = sim_status_in(election, message);
    return status != NULL && bm_same_digest(status->approved_digest, election->subject->digest);
}

static void write_request(sim_election *election, pb_Message *out, uint32_t number) {
    (void)number;
    out->which_body = pb_Message_request_tag;
    out->body.request = election->subject->request;
}

static bool take_approval(sim_election *election, uint32_t number, const pb_Message *message) {
    sim_box *box = election->subject;
    sim_press_if_wanted(election, number, sim_status_in(election, message));
    if (message->which_body != pb_Message_approval_tag ||
        !bm_same_digest(message->body.approval.request_digest, box->digest)) {
        return false;
    }
    pb_Endorsement *endorsement = &box->lock.approvals[box->lock.approvals_count++];
    endorsement->guardian = number;
    memcpy(endorsement->signature, message->body.approval.signature, BM_SIGNATURE_SIZE);
    return true;
}

void sim_approve_over_usb(sim_election *election, sim_box *box, uint32_t holders) {
    static const sim_question approve = {"the holders to approve", write_holders_approval,
                                         SIM_FROM_HOLDER, .is_answer = has_approved};
    election->subject = box;
    box->holders |= holders;
    sim_ask(election, &approve, holders);
}

/* Exactly a quorum signs, so that the other boards have to lock on their word alone. */
void sim_approve_request(sim_election *election, sim_box *box) {
    static const sim_question gather = {"the signed approvals", write_request,
                                        SIM_SIGNED_BY_TALLIER, .is_answer = take_approval};
    uint32_t quorum = election->charter.quorum;
    uint32_t untried = sim_present(election);
    election->subject = box;
    while (box->lock.approvals_count < quorum && !sim_failed(election->world)) {
        uint32_t holders = sim_choose(election, untried, quorum - box->lock.approvals_count);
        untried &= ~holders;
        if (election->charter.policy == pb_POLICY_AUDITED) {
            sim_approve_over_usb(election, box, holders);
        }
        sim_ask(election, &gather, holders);
    }
}

void sim_write_lock(sim_election *election, pb_Message *out, uint32_t number) {
    (void)number;
    sim_box_write_lock(&election->box, out);
}

static bool is_locked(sim_election *election, uint32_t number, const pb_Message *message) {
    (void)number;
    const pb_Status *status = sim_status_in(election, message);
    return status != NULL && bm_same_digest(status->locked_digest, election->box.digest);
}

void sim_lock(sim_election *election) {
    static const sim_question lock = {"the boards to lock", sim_write_lock, SIM_SIGNED_BY_TALLIER,
                                      .is_answer = is_locked};
    election->lock_was_sent = true;
    /* An earlier attack's Decrypt may still be on its way, and may now be answered. */
    election->ciphertexts_asked = 1;
    sim_ask(election, &lock, sim_present(election));
}

static uint32_t dealers_missing(const sim_election *election, uint32_t number) {
    const sim_shares *shares = &election->shares;
    uint32_t missing = (bm_all_guardians(&election->charter) << 1) & ~shares->present;
    return (missing | sim_bit(number)) & ~shares->dealers_heard[number];
}

static void write_chunk(sim_election *election, pb_Message *out, uint32_t number) {
    sim_box_write_chunk(&election->box, out, election->ciphertexts_asked - 1,
                        dealers_missing(election, number) >> 1);
}

static bool take_shares(sim_election *election, uint32_t number, const pb_Message *message) {
    const pb_Shares *shares = &message->body.shares;
    if (message->which_body != pb_Message_shares_tag ||
        shares->index != election->ciphertexts_asked - 1) {
        return false;
    }
    for (size_t i = 0; i < shares->shares_count; i++) {
        const pb_Share *share = &shares->shares[i];
        if (bm_on_roster(&election->charter, share->dealer)) {
            memcpy(election->shares.values[number][share->dealer], share->share.bytes,
                   share->share.size);
            election->shares.dealers_heard[number] |= sim_bit(share->dealer);
        }
    }
    return dealers_missing(election, number) == 0;
}

/* Starts again if a guardian is lost meanwhile. */
static void gather_shares(sim_election *election) {
    static const sim_question decrypt = {"decryption shares", write_chunk, SIM_SIGNED_BY_TALLIER,
                                         .is_answer = take_shares};
    sim_shares *shares = &election->shares;
    do {
        shares->present = sim_present(election);
        memset(shares->dealers_heard, 0, sizeof shares->dealers_heard);
        sim_ask(election, &decrypt, shares->present);
    } while (shares->present != sim_present(election));
}

void sim_count(sim_election *election) {
    sim_world *world = election->world;
    const sim_box *box = &election->box;
    for (uint32_t index = 0; index < box->request.ciphertexts && !sim_failed(world); index++) {
        election->ciphertexts_asked = index + 1;
        gather_shares(election);
        uint32_t votes = sim_decrypt(&election->group, &box->ciphertexts[index], &election->shares,
                                     world->guardians);
        if (votes != box->votes[index]) {
            sim_fail(world, "wrong tally: total %u does not open to %u", index, box->votes[index]);
        }
    }
}
