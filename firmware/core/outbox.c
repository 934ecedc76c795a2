#include "outbox.h"

#include <string.h>

pb_Message *bm_draft(bm_node *node, pb_size_t body_tag) {
    pb_Message *draft = &node->outbox.draft;
    memset(draft, 0, sizeof *draft);
    draft->version = BM_WIRE_VERSION;
    memcpy(draft->charter, bm_election(node)->charter_digest, sizeof draft->charter);
    draft->sender = bm_election(node)->number;
    draft->which_body = body_tag;
    return draft;
}

size_t bm_seal_draft(bm_node *node, uint8_t *out, size_t capacity) {
    const bm_signer signer = {node->store.contents.identity_seed, node->identity_key};
    return bm_envelope_seal(out, capacity, &node->outbox.draft, &signer);
}

bool bm_transmit(bm_node *node, frag_address peer, frag_lane lane, const uint8_t *bytes,
                 size_t size) {
    frag_endpoint *endpoint = mesh_station_endpoint(&node->station);
    frag_status status = peer == FRAG_EVERYONE
                             ? frag_broadcast(endpoint, bm_now_ms(node), bytes, size)
                             : frag_send(endpoint, bm_now_ms(node), peer, lane, bytes, size, 0);
    return status != FRAG_FULL;
}

bool bm_all_settled(bm_node *node, frag_address peer) {
    return frag_unsettled(mesh_station_endpoint(&node->station), peer) == 0;
}

static void send_if_room(bm_node *node, frag_address peer, size_t size) {
    if (size != 0) {
        bm_transmit(node, peer, FRAG_LANE_CONTROL, node->outbox.bytes, size);
    }
}

void bm_send_hint(bm_node *node, frag_address peer) {
    bm_outbox *outbox = &node->outbox;
    send_if_room(node, peer,
                 bm_envelope_seal(outbox->bytes, sizeof outbox->bytes, &outbox->draft, NULL));
}

void bm_send_signed(bm_node *node, frag_address peer) {
    send_if_room(node, peer, bm_seal_draft(node, node->outbox.bytes, sizeof node->outbox.bytes));
}

void bm_hold_signed(bm_node *node, frag_address peer) {
    bm_outbox *outbox = &node->outbox;
    outbox->held_size = bm_seal_draft(node, outbox->bytes, sizeof outbox->bytes);
    outbox->held_for = peer;
}

bool bm_outbox_flush(bm_node *node) {
    bm_outbox *outbox = &node->outbox;
    if (outbox->held_size != 0 &&
        bm_transmit(node, outbox->held_for, FRAG_LANE_BULK, outbox->bytes, outbox->held_size)) {
        outbox->held_size = 0;
    }
    return outbox->held_size == 0;
}
