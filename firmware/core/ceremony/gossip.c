#include "gossip.h"

#include "ceremony.h"
#include "ceremony_state.h"
#include "entries.h"
#include "rounds.h"
#include "runtime/outbox.h"
#include "runtime/runtime.h"

#define FIRST_ASK_MS 150U
#define MOST_DOUBLINGS 4U
/* Leaves room in the transport for the other askers. */
#define MOST_IN_FLIGHT 3U
#define ALL_POSITIONS (bm_position_bit(BM_ENTRY_POSITIONS) - 1)

static frag_address address_of(const bm_ceremony *ceremony, uint32_t number) {
    return bm_address_of(bm_charter(ceremony->runtime)->roster[number - 1].identity_key);
}

static uint32_t lowest(uint64_t positions) {
    return (uint32_t)__builtin_ctzll(positions);
}

/* A board shows its commitments only once everyone has committed to theirs. */
static uint64_t publishable(const bm_ceremony *ceremony, uint32_t author) {
    if (author == bm_election(ceremony->runtime)->number &&
        bm_entries_missing_from(ceremony, bm_position_bit(BM_ENTRY_COMMIT)) != 0) {
        return ALL_POSITIONS &
               ~(bm_position_bit(BM_ENTRY_ECHO) - bm_position_bit(BM_ENTRY_COEFFICIENTS));
    }
    return ALL_POSITIONS;
}

/* False if there is no room yet. */
static bool send_entry(bm_ceremony *ceremony, frag_address peer, uint32_t author,
                       uint32_t position) {
    bm_entry entry;
    return !bm_journal_read(&ceremony->journal, &entry, author, position) ||
           bm_transmit(ceremony->runtime, peer, FRAG_LANE_BULK, entry.bytes, entry.size);
}

static bool publish(bm_ceremony *ceremony) {
    uint32_t me = bm_election(ceremony->runtime)->number;
    for (uint64_t due = ceremony->gossip.unpublished & publishable(ceremony, me); due;
         due &= due - 1) {
        uint32_t position = lowest(due);
        bool is_backup = position >= BM_ENTRY_BACKUPS && position < BM_ENTRY_CONFIRM;
        frag_address peer =
            is_backup ? address_of(ceremony, position - BM_ENTRY_BACKUPS + 1) : FRAG_EVERYONE;
        if (!send_entry(ceremony, peer, me, position)) {
            return false;
        }
        ceremony->gossip.unpublished &= ~bm_position_bit(position);
    }
    return true;
}

static bool answer_want(bm_ceremony *ceremony, bm_pending_want *pending) {
    frag_endpoint *endpoint = mesh_station_endpoint(&ceremony->runtime->station);
    if (pending->in_flight && bm_all_settled(ceremony->runtime, pending->asker)) {
        pending->in_flight = false;
    }
    while (pending->positions != 0 && frag_unsettled(endpoint, pending->asker) < MOST_IN_FLIGHT) {
        if (!send_entry(ceremony, pending->asker, pending->author, lowest(pending->positions))) {
            return false;
        }
        pending->positions &= pending->positions - 1;
        pending->in_flight = true;
    }
    return true;
}

static uint32_t number_at(const bm_ceremony *ceremony, frag_address address) {
    for (uint32_t number = 1; number <= bm_charter(ceremony->runtime)->roster_count; number++) {
        if (address_of(ceremony, number) == address) {
            return number;
        }
    }
    return 0;
}

bm_outcome bm_handle_want(bm_ceremony *ceremony) {
    bm_runtime *runtime = ceremony->runtime;
    pb_Want want = runtime->received.message.body.want;
    if (!bm_on_roster(bm_charter(runtime), want.author)) {
        return bm_refuse(pb_REASON_MALFORMED, "no such guardian");
    }
    frag_address asker = runtime->inbox.origin.peer;
    uint32_t number = number_at(ceremony, asker);
    uint32_t accuser = bm_entries_accuser(ceremony);
    if (number != 0 && accuser != 0) {
        want = (pb_Want){.author = accuser, .positions = bm_position_bit(BM_ENTRY_COMPLAINT)};
    }
    bm_pending_want *pending = &ceremony->gossip.pending_wants[number];
    /* What it asks for again is most likely on its way. */
    if (!(pending->in_flight && pending->asker == asker && pending->author == want.author)) {
        uint64_t positions = want.positions & publishable(ceremony, want.author);
        positions &= ~bm_entries_missing(ceremony, want.author, positions);
        *pending = (bm_pending_want){
            .asker = asker, .author = (uint8_t)want.author, .positions = positions};
    }
    return BM_ACCEPTED;
}

/* Every other time, somebody other than the author. Only its dealer has a backup. */
static uint32_t whom_to_ask(const bm_ceremony *ceremony, uint32_t author) {
    uint32_t asks = ceremony->gossip.unanswered_asks;
    uint32_t other = (author + asks / 2) % bm_charter(ceremony->runtime)->roster_count + 1;
    bool ask_author = asks % 2 == 0 || ceremony->progress.round == pb_ROUND_DEAL ||
                      other == bm_election(ceremony->runtime)->number;
    return ask_author ? author : other;
}

static uint32_t retry_delay_ms(const bm_gossip *gossip) {
    uint32_t asks = gossip->unanswered_asks;
    return FIRST_ASK_MS << (asks < MOST_DOUBLINGS ? asks : MOST_DOUBLINGS);
}

static uint32_t ask(bm_ceremony *ceremony) {
    bm_runtime *runtime = ceremony->runtime;
    bm_gossip *gossip = &ceremony->gossip;
    uint32_t awaited = bm_ceremony_waiting_for(ceremony);
    if (awaited == 0) {
        return BM_IDLE_FOREVER;
    }
    uint32_t idle_ms = bm_remaining_ms(runtime, gossip->quiet_since_ms, retry_delay_ms(gossip));
    if (idle_ms != 0) {
        return idle_ms;
    }
    for (; awaited != 0; awaited &= awaited - 1) {
        uint32_t author = lowest(awaited) + 1;
        frag_address peer = address_of(ceremony, whom_to_ask(ceremony, author));
        if (bm_all_settled(runtime, peer)) {
            pb_Want *want = &bm_draft(runtime, pb_Message_want_tag)->body.want;
            want->author = author;
            want->positions = bm_entries_missing(ceremony, author, bm_round_needs(ceremony));
            bm_send_hint(runtime, peer);
        }
    }
    gossip->quiet_since_ms = bm_now_ms(runtime);
    gossip->unanswered_asks++;
    return retry_delay_ms(gossip);
}

uint32_t bm_gossip_work(bm_ceremony *ceremony) {
    if (!bm_ceremony_is_loaded(ceremony)) {
        return BM_IDLE_FOREVER;
    }
    uint32_t idle_ms = ask(ceremony);
    bool had_room = publish(ceremony);
    for (uint32_t number = 0; number <= bm_charter(ceremony->runtime)->roster_count; number++) {
        had_room &= answer_want(ceremony, &ceremony->gossip.pending_wants[number]);
    }
    return had_room ? idle_ms : bm_sooner(idle_ms, BM_IDLE_WHEN_FULL_MS);
}
