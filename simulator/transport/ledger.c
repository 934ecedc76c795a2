#include "ledger.h"

#include <assert.h>

#include "world/log.h"

_Static_assert(SIM_MAX_MESSAGES <= UINT8_MAX, "a message's number fits its first byte");

frag_address sim_party_address(const sim_world *world, uint32_t party) {
    if (party == SIM_EVERYONE) {
        return FRAG_EVERYONE;
    }
    return party == SIM_TALLIER ? MESH_TALLIER : world->boards[party].address;
}

/* Changes whenever the party loses its memory, and is never 0 while it runs. */
static uint32_t boot_of(const sim_world *world, uint32_t party) {
    if (party == SIM_TALLIER) {
        return world->boards[SIM_ROOT].computer.boots;
    }
    return world->boards[party].powered ? world->boards[party].boots : 0;
}

void sim_ledger_plan(sim_ledger *ledger, sim_message message) {
    assert(ledger->count < SIM_MAX_MESSAGES);
    message.content_seed = sim_draw(&ledger->world->random);
    ledger->messages[ledger->count++] = message;
}

void sim_message_write(const sim_ledger *ledger, uint8_t *out, uint32_t number) {
    const sim_message *message = &ledger->messages[number];
    sim_fill(&(sim_random){message->content_seed}, out, message->size);
    out[0] = (uint8_t)number;
}

void sim_ledger_sent(sim_ledger *ledger, uint32_t number) {
    sim_message *message = &ledger->messages[number];
    message->rank = ++ledger->sent;
    message->sender_boot = boot_of(ledger->world, message->sender);
    if (message->recipient != SIM_EVERYONE) {
        message->recipient_boot = boot_of(ledger->world, message->recipient);
    }
    sim_trace(ledger->world, "message %u of %u bytes is sent", number, message->size);
}

static bool is_whole(const sim_ledger *ledger, const uint8_t *bytes, size_t size) {
    if (size < SIM_LEAST_MESSAGE || bytes[0] >= ledger->count ||
        ledger->messages[bytes[0]].rank == 0 || ledger->messages[bytes[0]].size != size) {
        return false;
    }
    uint8_t expected[MESH_MAX_MESSAGE];
    sim_message_write(ledger, expected, bytes[0]);
    return memcmp(expected, bytes, size) == 0;
}

static bool is_well_addressed(const sim_ledger *ledger, const sim_message *message, uint32_t party,
                              const frag_message *origin) {
    if (origin->peer != sim_party_address(ledger->world, message->sender)) {
        return false;
    }
    return message->recipient == SIM_EVERYONE
               ? party != message->sender
               : party == message->recipient && origin->lane == message->lane;
}

static bool was_overtaken(const sim_ledger *ledger, const sim_message *message, uint32_t boot) {
    for (uint32_t i = 0; i < ledger->count && message->recipient != SIM_EVERYONE; i++) {
        const sim_message *other = &ledger->messages[i];
        if (other->sender == message->sender && other->sender_boot == message->sender_boot &&
            other->recipient == message->recipient && other->lane == message->lane &&
            other->rank > message->rank && other->taken_in_boot[message->recipient] == boot) {
            return true;
        }
    }
    return false;
}

void sim_ledger_taken(sim_ledger *ledger, uint32_t party, const frag_message *origin,
                      const uint8_t *bytes) {
    sim_world *world = ledger->world;
    if (!is_whole(ledger, bytes, origin->size)) {
        sim_fail(world, "a message of %zu bytes arrived that nobody sent", origin->size);
        return;
    }
    uint32_t number = bytes[0];
    uint32_t boot = boot_of(world, party);
    sim_message *message = &ledger->messages[number];
    sim_trace(world, "message %u is taken", number);
    if (!is_well_addressed(ledger, message, party, origin)) {
        sim_fail(world, "message %u arrived with the wrong sender, recipient or lane", number);
    } else if (message->taken_in_boot[party] == boot) {
        sim_fail(world, "message %u arrived twice", number);
    } else if (was_overtaken(ledger, message, boot)) {
        sim_fail(world, "message %u arrived after a later one in its lane", number);
    }
    message->taken_in_boot[party] = boot;
}

void sim_ledger_outcome(sim_ledger *ledger, uint32_t party, const frag_outcome *outcome) {
    sim_world *world = ledger->world;
    uint32_t number = outcome->token;
    sim_message *message = &ledger->messages[number < ledger->count ? number : 0];
    if (number >= ledger->count || message->sender != party ||
        message->sender_boot != boot_of(world, party) ||
        outcome->peer != sim_party_address(world, message->recipient)) {
        sim_fail(world, "an outcome came for message %u, which was not sent so", number);
    } else if (message->has_outcome) {
        sim_fail(world, "message %u has two outcomes", number);
    } else if (message->must_arrive && !outcome->arrived) {
        sim_fail(world, "message %u was given up on a network that could carry it", number);
    }
    sim_trace(world, "message %u %s", number, outcome->arrived ? "has arrived" : "is given up");
    world->deadline_us =
        sim_later(world->deadline_us, sim_now_us(world) + sim_us(SIM_OUTCOME_TIMEOUT_MS));
    message->has_outcome = true;
    message->said_to_arrive = outcome->arrived;
}

static const char *debt_of(const sim_world *world, const sim_message *message) {
    uint32_t sender_boot = boot_of(world, message->sender);
    if (message->rank == 0) {
        return sender_boot != 0 ? "room to send a message" : NULL;
    }
    if (message->recipient == SIM_EVERYONE) {
        return NULL;
    }
    if (!message->has_outcome) {
        return sender_boot == message->sender_boot ? "a message's outcome" : NULL;
    }
    /* "Arrived" means whole in the recipient's memory, which a reboot empties. */
    bool is_expected = message->recipient_boot == 0 ||
                       message->recipient_boot != boot_of(world, message->recipient);
    bool is_missing = message->said_to_arrive && message->taken_in_boot[message->recipient] == 0;
    return is_missing && !is_expected ? "a message that was said to have arrived" : NULL;
}

const char *sim_ledger_pending(const sim_ledger *ledger) {
    const char *debt = NULL;
    for (uint32_t i = 0; i < ledger->count && debt == NULL; i++) {
        debt = debt_of(ledger->world, &ledger->messages[i]);
    }
    return debt;
}
