#include "poll_state.h"

#include "key_state.h"
#include "request.h"

typedef struct {
    bm_poll_state from;
    bm_poll_event event;
    bm_poll_state to;
} transition;

/* No row takes BM_POLL_ON_LOCK_OTHER: a withdrawn request may still have a quorum's signatures. */
static const transition TRANSITIONS[] = {
    {BM_POLL_UNAPPROVED, BM_POLL_ON_APPROVE, BM_POLL_APPROVED},
    {BM_POLL_UNAPPROVED, BM_POLL_ON_LOCK, BM_POLL_LOCKED},

    {BM_POLL_APPROVED, BM_POLL_ON_APPROVE, BM_POLL_APPROVED},
    {BM_POLL_APPROVED, BM_POLL_ON_WITHDRAW, BM_POLL_APPROVED},
    {BM_POLL_APPROVED, BM_POLL_ON_LOCK, BM_POLL_LOCKED},

    {BM_POLL_LOCKED, BM_POLL_ON_APPROVE, BM_POLL_LOCKED},
    {BM_POLL_LOCKED, BM_POLL_ON_LOCK, BM_POLL_LOCKED},
};

bm_poll_state bm_poll_state_of(const pb_StoredElection *election) {
    if (election->has_locked) {
        return BM_POLL_LOCKED;
    }
    return election->has_approved ? BM_POLL_APPROVED : BM_POLL_UNAPPROVED;
}

bool bm_poll_has_approved(const pb_StoredElection *election, const pb_Request *request) {
    return election->has_approved && bm_request_same(request, &election->approved);
}

static bool holds_other(const pb_StoredElection *election, const pb_Request *request) {
    return bm_poll_state_of(election) != BM_POLL_UNAPPROVED &&
           !bm_request_same(request,
                            election->has_locked ? &election->locked : &election->approved);
}

bm_poll_event bm_poll_approval_event(const pb_StoredElection *election, const pb_Request *request,
                                     bool replace) {
    if (!holds_other(election, request)) {
        return BM_POLL_ON_APPROVE;
    }
    return replace ? BM_POLL_ON_WITHDRAW : BM_POLL_ON_APPROVE_OTHER;
}

bm_poll_event bm_poll_lock_event(const pb_StoredElection *election, const pb_Request *request) {
    return holds_other(election, request) ? BM_POLL_ON_LOCK_OTHER : BM_POLL_ON_LOCK;
}

static const transition *find(const pb_StoredElection *election, bm_poll_event event) {
    for (size_t i = 0; i < sizeof TRANSITIONS / sizeof TRANSITIONS[0]; i++) {
        if (TRANSITIONS[i].from == bm_poll_state_of(election) && TRANSITIONS[i].event == event) {
            return &TRANSITIONS[i];
        }
    }
    return NULL;
}

bm_outcome bm_poll_check(const pb_StoredElection *election, bm_poll_event event) {
    if (bm_key_state_of(election->stage) != BM_KEY_LIVE) {
        return BM_NO_LIVE_KEY;
    }
    if (find(election, event) != NULL) {
        return BM_ACCEPTED;
    }
    return election->has_locked
               ? BM_LOCKED_ON_OTHER
               : bm_refuse(pb_REASON_OTHER_REQUEST, "the holder has approved another request");
}

bool bm_poll_apply(pb_StoredElection *election, bm_poll_event event, const pb_Request *request) {
    if (bm_refused(bm_poll_check(election, event))) {
        return false;
    }
    if (find(election, event)->to == BM_POLL_LOCKED) {
        election->has_locked = true;
        election->locked = *request;
        /* The stored format and Status also show the lock here. The key stays BM_KEY_LIVE. */
        election->stage = pb_STAGE_LOCKED;
    }
    if (event != BM_POLL_ON_LOCK && event != BM_POLL_ON_LOCK_OTHER) {
        election->has_approved = true;
        election->approved = *request;
    }
    return true;
}
