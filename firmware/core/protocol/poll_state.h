/* The life of a poll on one board: approval, withdrawal and lock. It begins when its key goes live.
 * poll_state.c has the table of allowed transitions. */
#ifndef BM_POLL_STATE_H
#define BM_POLL_STATE_H

#include "outcome.h"

typedef enum {
    BM_POLL_UNAPPROVED,
    BM_POLL_APPROVED,
    BM_POLL_LOCKED,
} bm_poll_state;

/* A poll holds at most one request: the locked one, or else the approved one. "Another" differs
 * from that. The comments are the labels of the diagram in docs/protocol.md. */
typedef enum {
    BM_POLL_ON_APPROVE,       /* holder approves the request */
    BM_POLL_ON_APPROVE_OTHER, /* holder approves another request without withdrawing */
    BM_POLL_ON_WITHDRAW,      /* holder withdraws it for another */
    BM_POLL_ON_LOCK,          /* a quorum signed the request */
    BM_POLL_ON_LOCK_OTHER,    /* a quorum signed another request */
} bm_poll_event;

bm_poll_state bm_poll_state_of(const pb_StoredElection *election);

bool bm_poll_has_approved(const pb_StoredElection *election, const pb_Request *request);

/* The event that an approval or a lock of `request` is for this poll. */
bm_poll_event bm_poll_approval_event(const pb_StoredElection *election, const pb_Request *request,
                                     bool replace);
bm_poll_event bm_poll_lock_event(const pb_StoredElection *election, const pb_Request *request);

/* Refuses an event that the table forbids, or a poll whose key is not live. */
bm_outcome bm_poll_check(const pb_StoredElection *election, bm_poll_event event);

/* The only way to change a poll's state. False, with nothing changed, if bm_poll_check refuses. */
bool bm_poll_apply(pb_StoredElection *election, bm_poll_event event, const pb_Request *request);

#endif
