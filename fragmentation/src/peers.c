#include "peers.h"

#include "inbox.h"

frag_peer *frag_peers_find(const frag_endpoint *endpoint, frag_address address) {
    for (uint32_t i = 0; i < endpoint->config.max_peers; i++) {
        if (endpoint->peers[i].address == address) {
            return &endpoint->peers[i];
        }
    }
    return NULL;
}

static uint32_t silence_ms(const frag_endpoint *endpoint, const frag_peer *peer) {
    return frag_min(endpoint->now_ms - peer->in.heard_ms, endpoint->now_ms - peer->out.heard_ms);
}

static bool is_idle(const frag_endpoint *endpoint, const frag_peer *peer) {
    return peer->out.unsettled == 0 &&
           (!peer->in.is_open || endpoint->now_ms - peer->in.heard_ms >= FRAG_SESSION_MEMORY_MS);
}

static frag_peer *forget_idlest(frag_endpoint *endpoint) {
    frag_peer *idlest = NULL;
    for (uint32_t i = 0; i < endpoint->config.max_peers; i++) {
        frag_peer *peer = &endpoint->peers[i];
        if (is_idle(endpoint, peer) &&
            (idlest == NULL || silence_ms(endpoint, peer) > silence_ms(endpoint, idlest))) {
            idlest = peer;
        }
    }
    if (idlest != NULL) {
        frag_inbox_drop_unfinished(endpoint, idlest->address);
        endpoint->last_forgotten_ticket =
            frag_max(endpoint->last_forgotten_ticket, idlest->in.ticket_serial);
    }
    return idlest;
}

frag_peer *frag_peers_claim(frag_endpoint *endpoint, frag_address address) {
    frag_peer *peer = frag_peers_find(endpoint, address);
    if (peer != NULL) {
        return peer;
    }
    uint32_t spent_tickets = endpoint->last_forgotten_ticket;
    peer = frag_peers_find(endpoint, FRAG_EVERYONE);
    if (peer == NULL) {
        peer = forget_idlest(endpoint);
    }
    if (peer != NULL) {
        *peer = (frag_peer){
            .address = address,
            .out = {.heard_ms = endpoint->now_ms},
            .in = {.heard_ms = endpoint->now_ms, .ticket_serial = spent_tickets},
        };
    }
    return peer;
}
