#include "key_state.h"

#include "crypto/primitives.h"

typedef struct {
    bm_key_state from;
    bm_key_event event;
    bm_key_state to;
} transition;

/* A confirmed key is never voided: the last signature may exist unseen. */
static const transition TRANSITIONS[] = {
    {BM_KEY_NONE, BM_KEY_ON_CHARTER, BM_KEY_CEREMONY},
    {BM_KEY_NONE, BM_KEY_ON_NEW_ROLE, BM_KEY_NONE},
    {BM_KEY_NONE, BM_KEY_ON_WIPE, BM_KEY_NONE},

    {BM_KEY_CEREMONY, BM_KEY_ON_CONFIRM, BM_KEY_CONFIRMED},
    {BM_KEY_CEREMONY, BM_KEY_ON_COMPLAINT, BM_KEY_VOID},
    {BM_KEY_CEREMONY, BM_KEY_ON_CHARTER, BM_KEY_CEREMONY},
    {BM_KEY_CEREMONY, BM_KEY_ON_NEW_ROLE, BM_KEY_NONE},
    {BM_KEY_CEREMONY, BM_KEY_ON_WIPE, BM_KEY_NONE},

    {BM_KEY_VOID, BM_KEY_ON_CHARTER, BM_KEY_CEREMONY},
    {BM_KEY_VOID, BM_KEY_ON_NEW_ROLE, BM_KEY_NONE},
    {BM_KEY_VOID, BM_KEY_ON_WIPE, BM_KEY_NONE},

    {BM_KEY_CONFIRMED, BM_KEY_ON_ALL_CONFIRMED, BM_KEY_LIVE},
    {BM_KEY_CONFIRMED, BM_KEY_ON_ABANDON, BM_KEY_CEREMONY},
    {BM_KEY_CONFIRMED, BM_KEY_ON_WIPE, BM_KEY_NONE},

    {BM_KEY_LIVE, BM_KEY_ON_WIPE, BM_KEY_NONE},
};

bm_key_state bm_key_state_of(const pb_StoredElection *election) {
    if (election->stage == pb_STAGE_LOCKED) {
        return BM_KEY_LIVE;
    }
    /* A stage that other firmware stored is never used, and can be wiped. */
    return (unsigned)election->stage < pb_STAGE_LOCKED ? (bm_key_state)election->stage
                                                       : BM_KEY_VOID;
}

static const transition *find(const pb_StoredElection *election, bm_key_event event) {
    for (size_t i = 0; i < sizeof TRANSITIONS / sizeof TRANSITIONS[0]; i++) {
        if (TRANSITIONS[i].from == bm_key_state_of(election) && TRANSITIONS[i].event == event) {
            return &TRANSITIONS[i];
        }
    }
    return NULL;
}

bool bm_key_allows(const pb_StoredElection *election, bm_key_event event) {
    return find(election, event) != NULL;
}

bool bm_key_apply(pb_StoredElection *election, bm_key_event event) {
    const transition *found = find(election, event);
    if (found == NULL) {
        return false;
    }
    if (found->to == BM_KEY_NONE || found->to == BM_KEY_CEREMONY) {
        bm_wipe(election, sizeof *election);
    }
    election->stage = (pb_Stage)found->to;
    return true;
}
