/* Two guardians and their tallier, with messages put straight into the nodes' inboxes. */
#ifndef PAIR_H
#define PAIR_H

#include "fake_port.h"
#include "node/node.h"
#include "node/node_state.h"

typedef struct {
    bm_node node;
    /* Last, so that a copy can leave out the end of its flash. */
    fake_machine machine;
} pair_board;

typedef struct {
    pair_board first;
    pair_board second;
    uint8_t tallier_seed[BM_SEED_SIZE];
    pb_Charter charter;
} pair;

/* Each of these aborts if it cannot do its job. */
void pair_board_start(pair_board *board);
/* Returns when the node has done all that it can. */
void pair_deliver(pair_board *board, frag_address from, const uint8_t *bytes, size_t size);
/* `signer` is NULL for a hint or a holder's command. */
void pair_send(pair_board *board, frag_address from, const pb_Message *message,
               const bm_signer *signer);

bm_signer pair_tallier(const pair *both);
bm_signer pair_signer(const pair_board *board);

pb_Message pair_message_under(const pb_Charter *charter, pb_size_t tag);
pb_Message pair_message(const pair *both, pb_size_t tag);
pb_Message pair_enrolment(const pair *both, pb_Role role);
pb_Message pair_offer(const pb_Charter *charter);
pb_Message pair_charter_approval(const pair *both, const pb_Charter *charter);
pb_Message pair_panel_approval(const pb_Panel *panel, bm_signer tallier);
pb_Message pair_destruction(const pb_Charter *poll);

/* Bit i - 1 of `members` is the panel's member i. */
pb_Charter pair_poll(const pb_Panel *panel, uint32_t number, uint32_t members);

/* The request for just the ciphertext in this Decrypt, which is made to name it. */
pb_Request pair_request_for(pb_Message *decrypt, uint32_t cast);
pb_Endorsement pair_endorse(const pair_board *board, uint32_t guardian,
                            const uint8_t *request_digest);

/* For two boards that have been enrolled: a button-run election with a quorum of both. */
void pair_draft_charter(pair *both, pb_Suite suite);

/* Gives each board the other's entry at this position, if there is one. */
void pair_exchange(pair *both, uint32_t position);

#endif
