#include "tree.h"

#include <string.h>

#include "bytes.h"
#include "hop.h"
#include "mesh_station_state.h"

#define ANNOUNCE_PERIOD_MS 1000U
/* Two dozen tries fit between a period's end and the parent's timeout. */
#define ANNOUNCE_RETRY_MS 125U
/* News waits this long after the last announcement, so that it cannot race round a loop. */
#define ANNOUNCE_GAP_MS 20U
#define TICKET_LIFETIME_MS 10000U
#define PARENT_TIMEOUT_MS 10000U
/* The radio does not say when the parent changes, so it is asked this often. */
#define PARENT_POLL_MS 250U

enum {
    RECEIPT_BOOT_ID = 0,
    RECEIPT_SEQUENCE = 4,
    RECEIPT_ACCEPTED = 8,
    RECEIPT_LEVEL = 9,
    RECEIPT_TICKET = 10,
    RECEIPT_SIZE = RECEIPT_TICKET + MESH_TICKET_SIZE,
};

_Static_assert(MESH_OVERHEAD + MESH_TICKET_SIZE + MESH_MAX_LISTING <= MESH_MTU_MIN,
               "a whole subtree fits in one announcement");

static void issue_ticket(const mesh_station *station, uint8_t out[MESH_TICKET_SIZE],
                         uint32_t now_ms, mesh_neighbour child) {
    mesh_put32(out, station->boot_id);
    mesh_put32(out + 4, now_ms);
    mesh_put32(out + 8, child);
}

static bool ticket_holds(const mesh_station *station, const uint8_t ticket[MESH_TICKET_SIZE],
                         uint32_t now_ms, mesh_neighbour child) {
    return mesh_get32(ticket) == station->boot_id &&
           now_ms - mesh_get32(ticket + 4) < TICKET_LIFETIME_MS && mesh_get32(ticket + 8) == child;
}

static void adopt_parent(mesh_uplink *uplink, uint32_t now_ms, mesh_neighbour parent) {
    /* The numbering goes on, so that no receipt from before can answer what is sent from now. */
    uint32_t sent = uplink->sent;
    *uplink = (mesh_uplink){.parent = parent,
                            .adopted_ms = now_ms,
                            .sent = sent,
                            .answered = sent,
                            .outdated = sent,
                            .sent_ms = now_ms};
}

static void announce(mesh_station *station, uint32_t now_ms) {
    mesh_uplink *uplink = &station->uplink;
    uplink->sent++;
    uplink->sent_ms = now_ms;
    uplink->wait_ms = ANNOUNCE_RETRY_MS;

    uint8_t *payload = station->datagram + MESH_HEADER_SIZE;
    memcpy(payload, uplink->ticket, MESH_TICKET_SIZE);
    /* The whole subtree moved with this board, which is later news than the old branch has. */
    size_t listed = mesh_routes_list(&station->routes, payload + MESH_TICKET_SIZE, now_ms,
                                     now_ms - uplink->adopted_ms);
    const mesh_datagram announcement = {.header = {.kind = MESH_KIND_ANNOUNCEMENT,
                                                   .hops_left = mesh_repeats_for(uplink->history),
                                                   .source = station->membership.address,
                                                   .boot_id = station->boot_id,
                                                   .sequence = uplink->sent},
                                        .payload = payload,
                                        .size = MESH_TICKET_SIZE + listed};
    mesh_hop_send(station, &uplink->parent, 1, &announcement);
}

void mesh_tree_reset(mesh_station *station, uint32_t now_ms) {
    memset(&station->routes, 0, sizeof station->routes);
    adopt_parent(&station->uplink, now_ms, 0);
    station->uplink.place.level = station->membership.is_root ? 1 : 0;
}

uint32_t mesh_tree_poll(mesh_station *station, uint32_t now_ms) {
    mesh_uplink *uplink = &station->uplink;
    mesh_routes_expire(&station->routes, now_ms);
    if (station->membership.is_root) {
        return ANNOUNCE_PERIOD_MS;
    }
    mesh_neighbour parent = station->io->radio_parent(station->io_context);
    if (parent != uplink->parent) {
        adopt_parent(uplink, now_ms, parent);
    }
    if (parent == 0) {
        return PARENT_POLL_MS;
    }
    if (now_ms - uplink->receipt_ms >= PARENT_TIMEOUT_MS) {
        uplink->place = (mesh_place){0};
    }
    if (station->routes.changed) {
        station->routes.changed = false;
        uplink->outdated = uplink->sent;
        uplink->wait_ms = mesh_min(uplink->wait_ms, ANNOUNCE_GAP_MS);
    }
    if (mesh_remaining_ms(now_ms, uplink->sent_ms, uplink->wait_ms) == 0) {
        announce(station, now_ms);
    }
    return mesh_min(PARENT_POLL_MS, mesh_remaining_ms(now_ms, uplink->sent_ms, uplink->wait_ms));
}

void mesh_tree_take_announcement(mesh_station *station, uint32_t now_ms, mesh_neighbour from,
                                 const mesh_datagram *announcement) {
    const mesh_header *header = &announcement->header;
    if (announcement->size < MESH_TICKET_SIZE ||
        announcement->size > MESH_TICKET_SIZE + MESH_MAX_LISTING ||
        (announcement->size - MESH_TICKET_SIZE) % MESH_LISTING_ENTRY_SIZE != 0) {
        station->counters[MESH_COUNT_MALFORMED]++;
        return;
    }
    bool accepted = ticket_holds(station, announcement->payload, now_ms, from) &&
                    mesh_routes_learn(&station->routes, now_ms, station->membership.address, from,
                                      header, announcement->payload + MESH_TICKET_SIZE,
                                      announcement->size - MESH_TICKET_SIZE);

    uint8_t payload[RECEIPT_SIZE];
    mesh_put32(payload + RECEIPT_BOOT_ID, header->boot_id);
    mesh_put32(payload + RECEIPT_SEQUENCE, header->sequence);
    payload[RECEIPT_ACCEPTED] = accepted;
    payload[RECEIPT_LEVEL] = (uint8_t)station->uplink.place.level;
    issue_ticket(station, payload + RECEIPT_TICKET, now_ms, from);
    const mesh_datagram receipt = {.header = {.kind = MESH_KIND_RECEIPT,
                                              .source = station->membership.address,
                                              .destination = header->source},
                                   .payload = payload,
                                   .size = sizeof payload};
    mesh_hop_send(station, &from, 1, &receipt);
}

void mesh_tree_take_receipt(mesh_station *station, uint32_t now_ms, mesh_neighbour from,
                            const mesh_datagram *receipt) {
    mesh_uplink *uplink = &station->uplink;
    const uint8_t *payload = receipt->payload;
    if (receipt->size != RECEIPT_SIZE) {
        station->counters[MESH_COUNT_MALFORMED]++;
        return;
    }
    uint32_t sequence = mesh_get32(payload + RECEIPT_SEQUENCE);
    if (from != uplink->parent || receipt->header.destination != station->membership.address ||
        mesh_get32(payload + RECEIPT_BOOT_ID) != station->boot_id ||
        !mesh_is_after(sequence, uplink->answered) || mesh_is_after(sequence, uplink->sent)) {
        station->counters[MESH_COUNT_DUPLICATE]++;
        return;
    }
    bool parent_is_new = mesh_get32(uplink->ticket) != mesh_get32(payload + RECEIPT_TICKET);
    uint32_t parent_level = payload[RECEIPT_LEVEL];
    uplink->history = mesh_history_add(uplink->history, sequence - uplink->answered - 1);
    uplink->answered = sequence;
    uplink->receipt_ms = now_ms;
    memcpy(uplink->ticket, payload + RECEIPT_TICKET, MESH_TICKET_SIZE);
    uplink->place.parent = receipt->header.source;
    /* In a loop of parents the level climbs until it passes the limit, and then stays unknown. */
    uplink->place.level = parent_level > 0 && parent_level < MESH_MAX_LEVEL ? parent_level + 1 : 0;

    if (parent_is_new) {
        uplink->wait_ms = 0;
    } else if (payload[RECEIPT_ACCEPTED] != 0 && mesh_is_after(sequence, uplink->outdated)) {
        uplink->wait_ms = uplink->place.level > 0 ? ANNOUNCE_PERIOD_MS : PARENT_POLL_MS;
    }
}
