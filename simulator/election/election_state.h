/* What the stand-in for the tallier and the holders knows. Sets of boards are bit masks in which
 * the root is bit 0, so a guardian's bit here is one above its bit on the wire. */
#ifndef SIM_ELECTION_STATE_H
#define SIM_ELECTION_STATE_H

#include "ballot_box.h"
#include "scenarios/scenario.h"

typedef struct sim_question sim_question;

/* What a board has been seen to hold safely, and must never go back on. */
typedef struct {
    uint32_t boot;
    uint32_t generation;
    pb_Stage stage;
    bool has_identity;
    uint8_t identity_seed[BM_SEED_SIZE];
    uint8_t election_seed[BM_SEED_SIZE];
    bool has_committed;
    bool has_echoed;
    bool damaged_on_purpose;
} sim_board_history;

typedef struct {
    sim_world *world;
    sim_election_plan plan;
    uint8_t tallier_seed[BM_SEED_SIZE];
    pb_Charter charter;
    uint8_t charter_digest[BM_DIGEST_SIZE];

    const sim_question *question;
    uint32_t serial;
    uint32_t unanswered;

    uint32_t confirmed;
    pb_Confirm confirm;
    uint8_t key_fingerprint[BM_DIGEST_SIZE];
    bool has_key_fingerprint;

    sim_group group;
    /* The election's request, and another that a dishonest tallier would like answered too. */
    sim_box box;
    sim_box other_box;
    /* The box that the question in hand is about. */
    sim_box *subject;
    bool lock_was_sent;
    /* Shares are in order only for ciphertexts below this. */
    uint32_t ciphertexts_asked;
    sim_shares shares;

    sim_board_history histories[1 + BM_MAX_GUARDIANS];
} sim_election;

static inline uint32_t sim_bit(uint32_t number) {
    return 1U << number;
}

/* The guardians that are not gone. */
uint32_t sim_present(const sim_election *election);

/* `count` of the boards in `from`, chosen by the seed. */
uint32_t sim_choose(sim_election *election, uint32_t from, uint32_t count);

#endif
