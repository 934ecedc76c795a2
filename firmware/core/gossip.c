#include "gossip.h"

#include "ceremony.h"
#include "entries.h"
#include "outbox.h"
#include "rounds.h"

#define FIRST_ASK_MS 150U
#define MOST_DOUBLINGS 4U
/* Leaves room in the transport for the other askers. */
#define MOST_IN_FLIGHT 3U
#define ALL_POSITIONS (bm_position_bit(BM_ENTRY_POSITIONS) - 1)

static frag_address address_of(const bm_node *node, uint32_t number) {
    return bm_address_of(bm_charter(node)->roster[number - 1].identity_key);
}

static uint32_t lowest(uint64_t positions) {
    return (uint32_t)__builtin_ctzll(positions);
}

/* A board shows its commitments only once everyone has committed to theirs. */
static uint64_t showable(const bm_node *node, uint32_t author) {
    if (author == bm_election(node)->number &&
        bm_entries_missing_from(node, bm_position_bit(BM_ENTRY_COMMIT)) != 0) {
        return ALL_POSITIONS &
               ~(bm_position_bit(BM_ENTRY_ECHO) - bm_position_bit(BM_ENTRY_COEFFICIENTS));
    }
    return ALL_POSITIONS;
}

/* False if there is no room yet. */
static bool send_entry(bm_node *node, frag_address peer, uint32_t author, uint32_t position) {
    bm_entry entry;
    return !bm_journal_read(&node->journal, &entry, author, position) ||
           bm_transmit(node, peer, FRAG_LANE_BULK, entry.bytes, entry.size);
}

static bool publish(bm_node *node) {
    uint32_t me = bm_election(node)->number;
    for (uint64_t due = node->gossip.unpublished & showable(node, me); due; due &= due - 1) {
        uint32_t position = lowest(due);
        bool is_backup = position >= BM_ENTRY_BACKUPS && position < BM_ENTRY_CONFIRM;
        frag_address peer =
            is_backup ? address_of(node, position - BM_ENTRY_BACKUPS + 1) : FRAG_EVERYONE;
        if (!send_entry(node, peer, me, position)) {
            return false;
        }
        node->gossip.unpublished &= ~bm_position_bit(position);
    }
    return true;
}

static bool fill(bm_node *node, bm_order *order) {
    frag_endpoint *endpoint = mesh_station_endpoint(&node->station);
    if (order->in_flight && bm_all_settled(node, order->asker)) {
        order->in_flight = false;
    }
    while (order->positions != 0 && frag_unsettled(endpoint, order->asker) < MOST_IN_FLIGHT) {
        if (!send_entry(node, order->asker, order->author, lowest(order->positions))) {
            return false;
        }
        order->positions &= order->positions - 1;
        order->in_flight = true;
    }
    return true;
}

static uint32_t number_at(const bm_node *node, frag_address address) {
    for (uint32_t number = 1; number <= bm_charter(node)->roster_count; number++) {
        if (address_of(node, number) == address) {
            return number;
        }
    }
    return 0;
}

bm_outcome bm_handle_want(bm_node *node) {
    pb_Want want = node->letter.message.body.want;
    if (!bm_on_roster(bm_charter(node), want.author)) {
        return bm_refuse(pb_REASON_MALFORMED, "no such guardian");
    }
    frag_address asker = node->inbox.origin.peer;
    uint32_t number = number_at(node, asker);
    uint32_t accuser = bm_entries_accuser(node);
    if (number != 0 && accuser != 0) {
        want = (pb_Want){.author = accuser, .positions = bm_position_bit(BM_ENTRY_COMPLAINT)};
    }
    bm_order *order = &node->gossip.orders[number];
    /* What it asks for again is most likely on its way. */
    if (!(order->in_flight && order->asker == asker && order->author == want.author)) {
        uint64_t positions = want.positions & showable(node, want.author);
        positions &= ~bm_entries_missing(node, want.author, positions);
        *order = (bm_order){.asker = asker, .author = want.author, .positions = positions};
    }
    return BM_ACCEPTED;
}

/* Every other time, somebody other than the author. Only its dealer has a backup. */
static uint32_t whom_to_ask(const bm_node *node, uint32_t author) {
    uint32_t asks = node->gossip.fruitless_asks;
    uint32_t other = (author + asks / 2) % bm_charter(node)->roster_count + 1;
    bool ask_author = asks % 2 == 0 || node->ceremony.round == pb_ROUND_DEAL ||
                      other == bm_election(node)->number;
    return ask_author ? author : other;
}

static uint32_t patience_ms(const bm_gossip *gossip) {
    uint32_t asks = gossip->fruitless_asks;
    return FIRST_ASK_MS << (asks < MOST_DOUBLINGS ? asks : MOST_DOUBLINGS);
}

static uint32_t ask(bm_node *node) {
    bm_gossip *gossip = &node->gossip;
    uint32_t awaited = bm_ceremony_waiting_for(node);
    if (awaited == 0) {
        return BM_REST_FOREVER;
    }
    uint32_t rest_ms = bm_remaining_ms(node, gossip->quiet_since_ms, patience_ms(gossip));
    if (rest_ms != 0) {
        return rest_ms;
    }
    for (; awaited != 0; awaited &= awaited - 1) {
        uint32_t author = lowest(awaited) + 1;
        frag_address peer = address_of(node, whom_to_ask(node, author));
        if (bm_all_settled(node, peer)) {
            pb_Want *want = &bm_draft(node, pb_Message_want_tag)->body.want;
            want->author = author;
            want->positions = bm_entries_missing(node, author, bm_round_needs(node));
            bm_send_hint(node, peer);
        }
    }
    gossip->quiet_since_ms = bm_now_ms(node);
    gossip->fruitless_asks++;
    return patience_ms(gossip);
}

uint32_t bm_gossip_work(bm_node *node) {
    if (bm_election(node)->stage == pb_STAGE_IDLE) {
        return BM_REST_FOREVER;
    }
    uint32_t rest_ms = ask(node);
    bool had_room = publish(node);
    for (uint32_t number = 0; number <= bm_charter(node)->roster_count; number++) {
        had_room &= fill(node, &node->gossip.orders[number]);
    }
    return had_room ? rest_ms : bm_sooner(rest_ms, BM_REST_WHEN_FULL_MS);
}
