#include "rehearsal.h"

#define MOST_LOSS_PERCENT 50U
#define MOST_SECONDS 3600U

static void set_loss(bm_node *node, uint32_t loss_percent, uint32_t seconds) {
    node->rehearsal = (bm_rehearsal){loss_percent, bm_now_ms(node), seconds * 1000};
    mesh_station_set_loss(&node->station, loss_percent);
}

bm_outcome bm_handle_rehearse(bm_node *node) {
    const pb_Rehearse *rehearse = &node->letter.message.body.rehearse;
    if (rehearse->loss_percent > MOST_LOSS_PERCENT || rehearse->seconds > MOST_SECONDS) {
        return bm_refuse(pb_REASON_MALFORMED,
                         "a rehearsal drops at most half, for at most an hour");
    }
    set_loss(node, rehearse->loss_percent, rehearse->seconds);
    return BM_ACCEPTED;
}

uint32_t bm_rehearsal_work(bm_node *node) {
    const bm_rehearsal *rehearsal = &node->rehearsal;
    if (rehearsal->loss_percent == 0) {
        return BM_REST_FOREVER;
    }
    uint32_t rest_ms = bm_remaining_ms(node, rehearsal->started_ms, rehearsal->duration_ms);
    if (rest_ms == 0) {
        set_loss(node, 0, 0);
    }
    return rest_ms;
}
