#include "loss_injection.h"

#include "node_state.h"

#define MOST_LOSS_PERCENT 50U
#define MOST_SECONDS 3600U

static void set_loss(bm_node *node, uint32_t loss_percent, uint32_t seconds) {
    node->loss_injection =
        (bm_loss_injection){loss_percent, bm_now_ms(&node->runtime), seconds * 1000};
    mesh_station_set_loss(&node->runtime.station, loss_percent);
}

bm_outcome bm_handle_rehearse(bm_node *node) {
    const pb_Rehearse *rehearse = &node->runtime.received.message.body.rehearse;
    if (rehearse->loss_percent > MOST_LOSS_PERCENT || rehearse->seconds > MOST_SECONDS) {
        return bm_refuse(pb_REASON_MALFORMED,
                         "a rehearsal drops at most half, for at most an hour");
    }
    set_loss(node, rehearse->loss_percent, rehearse->seconds);
    return BM_ACCEPTED;
}

uint32_t bm_loss_injection_work(bm_node *node) {
    const bm_loss_injection *loss_injection = &node->loss_injection;
    if (loss_injection->loss_percent == 0) {
        return BM_IDLE_FOREVER;
    }
    uint32_t idle_ms =
        bm_remaining_ms(&node->runtime, loss_injection->started_ms, loss_injection->duration_ms);
    if (idle_ms == 0) {
        set_loss(node, 0, 0);
    }
    return idle_ms;
}
