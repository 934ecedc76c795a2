/* Every message of a transport run, and what became of it. It fails the run as soon as a message is
 * damaged, doubled, misdelivered or out of order, or an outcome is doubled or untrue. */
#ifndef SIM_LEDGER_H
#define SIM_LEDGER_H

#include "world/world_state.h"

#define SIM_MAX_MESSAGES 128U
/* A message begins with its number. */
#define SIM_LEAST_MESSAGE 1U
/* A run has hung when, on a repaired network, an outcome is missing for this long. */
#define SIM_OUTCOME_TIMEOUT_MS 60000U

/* A party is a board's number, or one of these. */
#define SIM_TALLIER SIM_MAX_BOARDS
#define SIM_PARTIES (SIM_TALLIER + 1)
#define SIM_EVERYONE SIM_PARTIES

typedef struct {
    uint32_t sender;
    uint32_t recipient;
    frag_lane lane;
    uint32_t size;
    uint64_t due_us;
    bool must_arrive;

    uint64_t content_seed;
    /* From 1, in the order of sending; 0 until it is sent. */
    uint32_t rank;
    uint32_t sender_boot;
    uint32_t recipient_boot;
    bool has_outcome;
    bool said_to_arrive;
    /* The boot in which each party last took it, or 0. */
    uint32_t taken_in_boot[SIM_PARTIES];
} sim_message;

typedef struct {
    sim_world *world;
    uint32_t count;
    uint32_t sent;
    sim_message messages[SIM_MAX_MESSAGES];
} sim_ledger;

frag_address sim_party_address(const sim_world *world, uint32_t party);

/* Takes the fields down to must_arrive. */
void sim_ledger_plan(sim_ledger *ledger, sim_message message);

void sim_message_write(const sim_ledger *ledger, uint8_t *out, uint32_t number);

void sim_ledger_sent(sim_ledger *ledger, uint32_t number);
void sim_ledger_taken(sim_ledger *ledger, uint32_t party, const frag_message *origin,
                      const uint8_t *bytes);
void sim_ledger_outcome(sim_ledger *ledger, uint32_t party, const frag_outcome *outcome);

/* What is still missing for some message, in words; NULL if nothing is. */
const char *sim_ledger_pending(const sim_ledger *ledger);

#endif
