#include "relay.h"

#include "runtime/outbox.h"

/* A board on a charger hears every piece too, and must not queue them for nobody. */
#define ATTENDED_MS 3000U
/* While the tallier is away, the holder's repeated questions would pile up. */
#define MOST_UNSETTLED_FOR_OFFICER 2U

/* The bytes go into a new message, whose kind the board chooses. Nothing else of what came gets
 * through, so no computer can read it as the board's own word. Without room they are dropped: the
 * holder's computer asks again, and the bulk lane always leaves room for the board's answers. */
static void pass_on(bm_runtime *runtime, const pb_Relayed *relayed, frag_address peer) {
    bm_outbox *outbox = &runtime->outbox;
    if (peer == MESH_USB_HOST) {
        bm_draft(runtime, pb_Message_for_holder_tag)->body.for_holder = *relayed;
    } else {
        bm_draft(runtime, pb_Message_for_officer_tag)->body.for_officer = *relayed;
    }
    size_t size = bm_envelope_seal(outbox->bytes, sizeof outbox->bytes, &outbox->draft, NULL);
    if (size != 0) {
        bm_transmit(runtime, peer, FRAG_LANE_BULK, outbox->bytes, size);
    }
}

bm_outcome bm_relay_to_holder(const bm_relay *relay, bm_runtime *runtime) {
    if (runtime->inbox.origin.peer != MESH_TALLIER) {
        return bm_refuse(pb_REASON_WRONG_ROLE, "only the tallier sends files to a holder");
    }
    if (relay->has_asked && bm_remaining_ms(runtime, relay->asked_ms, ATTENDED_MS) > 0) {
        pass_on(runtime, &runtime->received.message.body.for_holder, MESH_USB_HOST);
    }
    return BM_ACCEPTED;
}

bm_outcome bm_relay_to_officer(bm_relay *relay, bm_runtime *runtime) {
    *relay = (bm_relay){.has_asked = true, .asked_ms = bm_now_ms(runtime)};
    const frag_endpoint *endpoint = mesh_station_endpoint(&runtime->station);
    if (frag_unsettled(endpoint, MESH_TALLIER) < MOST_UNSETTLED_FOR_OFFICER) {
        pass_on(runtime, &runtime->received.message.body.for_officer, MESH_TALLIER);
    }
    return BM_ACCEPTED;
}
