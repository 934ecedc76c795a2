#include "invariants.h"

#include "bytes.h"
#include "ceremony/entries.h"
#include "protocol/request.h"
#include "world/log.h"
#include "world/storage.h"

static void expect_one_key(sim_election *election, uint32_t number, const uint8_t *fingerprint) {
    if (!election->has_key_fingerprint) {
        election->has_key_fingerprint = true;
        memcpy(election->key_fingerprint, fingerprint, BM_DIGEST_SIZE);
    } else if (!bm_same_digest(election->key_fingerprint, fingerprint)) {
        sim_fail(election->world, "board %u has another election key", number);
    }
}

typedef struct {
    const sim_storage *storage;
    unsigned copy;
} survivors;

static bm_load_result load_survivor(void *context, unsigned place, uint8_t *out, size_t capacity,
                                    size_t *size) {
    const survivors *left = context;
    return place % BM_KEY_COPIES == left->copy
               ? sim_key_copy_load(&left->storage->key_copies[place], out, capacity, size)
               : BM_LOAD_FAILED;
}

static bool save_nothing(void *context, unsigned copy, const uint8_t *bytes, size_t size) {
    (void)context, (void)copy, (void)bytes, (void)size;
    return false;
}

static bool either_copy_would_do(const sim_board *board) {
    static const bm_port port = {.key_load = load_survivor, .key_save = save_nothing};
    for (unsigned copy = 0; copy < BM_KEY_COPIES; copy++) {
        survivors left = {&board->storage, copy};
        bm_key_store store;
        bm_key_store_open(&store, &port, &left);
        const pb_StoredElection *stored = &store.election;
        if (store.damaged || stored->stage != bm_election(&board->node.runtime)->stage ||
            stored->has_approved != bm_election(&board->node.runtime)->has_approved) {
            return false;
        }
    }
    return true;
}

static bool all_have_confirmed(const sim_election *election, const sim_board *board) {
    for (uint32_t number = 1; number <= election->world->guardians; number++) {
        if (number != board->number && election->histories[number].stage < pb_STAGE_CONFIRMED) {
            return false;
        }
    }
    return true;
}

/* NULL if the board keeps every invariant. */
static const char *violation_of(const sim_election *election, const sim_board *board) {
    const sim_board_history *history = &election->histories[board->number];
    const pb_KeyStore *now = &board->node.runtime.store.contents;
    const pb_StoredElection *stored = bm_election(&board->node.runtime);
    pb_Stage stage = stored->stage;
    if (board->node.runtime.store.damaged) {
        return history->has_identity ? "calls its key store damaged" : NULL;
    }
    if (stage == pb_STAGE_VOID) {
        return "voided an honest ceremony";
    }
    if (stage < history->stage) {
        return "went back to an earlier stage";
    }
    if ((history->has_identity && !bm_same_digest(history->identity_seed, now->identity_seed)) ||
        (history->stage != pb_STAGE_IDLE &&
         !bm_same_digest(history->election_seed, stored->seed))) {
        return "has changed a secret key";
    }
    if (stage >= pb_STAGE_LIVE && !all_have_confirmed(election, board)) {
        return "went live before every guardian had stored the key";
    }
    if (stage == pb_STAGE_LOCKED &&
        (!election->lock_was_sent || !bm_request_same(&stored->locked, &election->box.request))) {
        return "locked on a request that it should have refused";
    }
    if (stage == pb_STAGE_LOCKED && stored->has_approved &&
        !bm_request_same(&stored->locked, &stored->approved)) {
        return "locked against its holder's approval";
    }
    if (now->has_enrolment && !bm_key_store_is_failing(&board->node.runtime.store) &&
        !either_copy_would_do(board)) {
        return "relies on something that is not in both copies of its key store";
    }
    return NULL;
}

static void check_rounds(sim_election *election, const sim_board *board) {
    const bm_node *node = &board->node;
    sim_board_history *history = &election->histories[board->number];
    if (bm_election(&node->runtime)->stage != pb_STAGE_CEREMONY) {
        return;
    }
    history->has_committed |= bm_entry_is_mine(&node->ceremony, BM_ENTRY_COMMIT);
    history->has_echoed |= bm_entry_is_mine(&node->ceremony, BM_ENTRY_ECHO);
    for (uint32_t peer = 1; peer <= election->world->guardians; peer++) {
        if (bm_entry_is_mine(&node->ceremony, bm_backup_position(peer)) &&
            !election->histories[peer].has_echoed) {
            sim_fail(election->world, "board %u dealt a backup before the echo", board->number);
        }
    }
}

static void check_key_store(sim_election *election, const sim_board *board) {
    sim_board_history *history = &election->histories[board->number];
    const bm_key_store *store = &board->node.runtime.store;
    const pb_StoredElection *stored = &store->election;
    if (history->damaged_on_purpose ||
        (history->boot == board->boots &&
         history->generation == store->record.generation + store->election_record.generation &&
         history->stage == stored->stage)) {
        return;
    }
    const char *violation = violation_of(election, board);
    if (violation != NULL) {
        sim_fail(election->world, "board %u %s", board->number, violation);
    }
    if (stored->stage >= pb_STAGE_CONFIRMED) {
        expect_one_key(election, board->number, stored->key_fingerprint);
    }
    history->boot = board->boots;
    history->generation = store->record.generation + store->election_record.generation;
    /* Until both copies hold a change, it may yet be undone. */
    if (!bm_key_store_is_failing(store)) {
        if (history->stage != stored->stage) {
            sim_trace(election->world, "board %u is in stage %d", board->number, stored->stage);
        }
        history->stage = stored->stage;
        history->has_identity = store->contents.has_enrolment;
        memcpy(history->identity_seed, store->contents.identity_seed, BM_SEED_SIZE);
        memcpy(history->election_seed, stored->seed, BM_SEED_SIZE);
    }
}

void sim_check_board(sim_election *election, const sim_board *board) {
    check_rounds(election, board);
    check_key_store(election, board);
}

static void check_coefficient(sim_election *election, uint32_t author) {
    for (uint32_t peer = 1; peer <= election->world->guardians; peer++) {
        if (peer != author && !election->histories[peer].has_committed) {
            sim_fail(election->world, "board %u announced before the others committed", author);
        }
    }
}

static void check_confirm(sim_election *election, uint32_t author, const pb_Confirm *confirm) {
    const pb_Confirm *first = &election->confirm;
    if (election->confirmed == 0) {
        election->confirm = *confirm;
    } else if (!bm_same_digest(first->transcript, confirm->transcript) ||
               !bm_same_digest(first->extended_hash, confirm->extended_hash) ||
               memcmp(first->joint_key.bytes, confirm->joint_key.bytes, first->joint_key.size) !=
                   0) {
        sim_fail(election->world, "board %u confirmed another key", author);
    }
    election->confirmed |= sim_bit(author);
}

static void check_shares(sim_election *election, uint32_t number, const pb_Shares *shares) {
    if (!bm_same_digest(shares->request_digest, election->box.digest)) {
        sim_fail(election->world, "board %u answered a second request", number);
    } else if (!election->lock_was_sent) {
        sim_fail(election->world, "board %u gave a share before it was locked", number);
    } else if (shares->index >= election->ciphertexts_asked) {
        sim_fail(election->world, "board %u decrypted what is not in the request", number);
    }
}

void sim_check_message(sim_election *election, uint32_t number, const bm_signed_message *opened) {
    const pb_Message *message = &opened->message;
    if (message->which_body == pb_Message_status_tag ||
        message->which_body == pb_Message_refusal_tag) {
        return;
    }
    if (!bm_on_roster(&election->charter, message->sender) ||
        !bm_same_digest(message->charter, election->charter_digest) ||
        !bm_signed_by(opened, election->charter.roster[message->sender - 1].identity_key)) {
        sim_fail(election->world, "board %u sent a message that is not rightly signed", number);
    } else if (message->which_body == pb_Message_coefficient_tag) {
        check_coefficient(election, message->sender);
    } else if (message->which_body == pb_Message_confirm_tag) {
        check_confirm(election, message->sender, &message->body.confirm);
    } else if (message->which_body == pb_Message_live_tag) {
        expect_one_key(election, number, message->body.live.key_fingerprint);
    } else if (message->which_body == pb_Message_shares_tag) {
        check_shares(election, number, &message->body.shares);
    }
}
