#include "path.h"

#include "numbers.h"

/* In full datagrams. */
#define FIRST_WINDOW 10U
#define LEAST_WINDOW 4U
#define MOST_WINDOW 128U
#define BURST 4U
#define BACKLOG_LOW 2U
#define BACKLOG_HIGH 4U
#define LOSS_MEMORY 128U

#define FIRST_TIMEOUT_MS 100U
#define TIMEOUT_MARGIN_MS 4U
#define BASE_RTT_LIFE_MS 10000U
#define NO_RTT UINT16_MAX
/* Spare symbols are added until a block fails this rarely, in 65536ths. */
#define ACCEPTED_FAILURE 2000U

static uint32_t datagrams(const frag_path *path, uint32_t count) {
    return count * frag_cost(path->mtu - FRAG_DATA_HEADER);
}

void frag_path_open(frag_path *path, uint32_t now_ms, uint32_t mtu, uint16_t rtt_ms) {
    *path = (frag_path){
        .sent_ms = now_ms,
        .base_since_ms = now_ms,
        .recent_sent = path->recent_sent,
        .recent_lost = path->recent_lost,
        .rtt_x8 = frag_max(1, 8U * rtt_ms),
        .deviation_x8 = 4U * rtt_ms,
        .base_rtt_ms = NO_RTT,
        .next_base_rtt_ms = NO_RTT,
        .round_rtt_ms = NO_RTT,
        .mtu = (uint16_t)mtu,
    };
    path->window = datagrams(path, FIRST_WINDOW);
    path->burst_credit = datagrams(path, BURST);
}

uint32_t frag_path_in_flight(const frag_path *path) {
    return path->sent - path->resolved;
}

/* A little over a window each round trip, so that it is the window that limits. */
static uint32_t pace_per_ms(const frag_path *path) {
    return frag_max(1, path->window * 10 / path->rtt_x8);
}

static uint32_t burst_credit(const frag_path *path, uint32_t now_ms) {
    uint64_t credit = path->burst_credit + (uint64_t)(now_ms - path->sent_ms) * pace_per_ms(path);
    uint32_t most = frag_max(datagrams(path, BURST), pace_per_ms(path));
    return credit < most ? (uint32_t)credit : most;
}

uint32_t frag_path_wait_ms(const frag_path *path, uint32_t now_ms) {
    if (frag_path_in_flight(path) >= path->window) {
        return UINT32_MAX;
    }
    uint32_t lacking = frag_excess(datagrams(path, 1), burst_credit(path, now_ms));
    return frag_divide_up(lacking, pace_per_ms(path));
}

void frag_path_on_send(frag_path *path, uint32_t now_ms, uint32_t cost) {
    path->burst_credit = frag_excess(burst_credit(path, now_ms), cost);
    path->sent_ms = now_ms;
    path->sent += cost;
    if (frag_path_in_flight(path) + datagrams(path, 1) >= path->window) {
        path->round_filled_window = true;
    }
}

static void sample_rtt(frag_path *path, uint32_t now_ms, uint16_t rtt_ms) {
    uint32_t sample_x8 = 8U * rtt_ms;
    uint32_t error_x8 = frag_max(sample_x8, path->rtt_x8) - frag_min(sample_x8, path->rtt_x8);
    path->deviation_x8 = (3 * path->deviation_x8 + error_x8) / 4;
    path->rtt_x8 = frag_max(1, (7 * path->rtt_x8 + sample_x8) / 8);

    /* The base is forgotten in time, because a node may move to a longer route. */
    if (now_ms - path->base_since_ms >= BASE_RTT_LIFE_MS) {
        path->base_rtt_ms = path->next_base_rtt_ms;
        path->next_base_rtt_ms = NO_RTT;
        path->base_since_ms = now_ms;
    }
    path->base_rtt_ms = (uint16_t)frag_min(path->base_rtt_ms, rtt_ms);
    path->next_base_rtt_ms = (uint16_t)frag_min(path->next_base_rtt_ms, rtt_ms);
    path->round_rtt_ms = (uint16_t)frag_min(path->round_rtt_ms, rtt_ms);
}

static void sample_loss(frag_path *path, uint32_t resolved, uint32_t received) {
    path->recent_sent += resolved;
    /* A late datagram takes back the loss that it was counted as. */
    path->recent_lost = frag_excess(path->recent_lost + resolved, received);
    while (path->recent_sent > datagrams(path, LOSS_MEMORY)) {
        path->recent_sent -= path->recent_sent / 8;
        path->recent_lost -= frag_divide_up(path->recent_lost, 8);
    }
}

/* How much of a full window sits in queues, if a round trip takes this long. The clock's one
 * millisecond of doubt is not counted as delay. */
static uint32_t backlog(const frag_path *path, uint32_t rtt_ms) {
    uint32_t queued_ms = frag_excess(rtt_ms, path->base_rtt_ms + 1U);
    return (uint32_t)((uint64_t)path->window * queued_ms / frag_max(1, rtt_ms));
}

static bool end_round(frag_path *path) {
    uint32_t queued = backlog(path, path->round_rtt_ms);
    bool congested = path->round_overflowed && queued > datagrams(path, BACKLOG_HIGH);
    if (congested) {
        path->window -= frag_max(path->window / 4, queued - datagrams(path, BACKLOG_HIGH));
    } else if (queued > datagrams(path, BACKLOG_HIGH)) {
        path->window -= (queued - datagrams(path, BACKLOG_HIGH)) / 2;
    } else if (path->round_filled_window && queued < datagrams(path, BACKLOG_LOW)) {
        path->window += queued < datagrams(path, 1) / 2 ? path->window / 4 : datagrams(path, 1);
    }
    path->window = frag_max(path->window, datagrams(path, LEAST_WINDOW));
    path->window = frag_min(path->window, datagrams(path, MOST_WINDOW));
    path->round_end = path->sent;
    path->round_rtt_ms = NO_RTT;
    path->round_filled_window = false;
    path->round_overflowed = false;
    return congested;
}

bool frag_path_on_ack(frag_path *path, uint32_t now_ms, const frag_ack *ack) {
    uint32_t resolved = ack->position - path->resolved;
    uint32_t received = ack->received - path->received;
    path->resolved = ack->position;
    path->received = ack->received;
    sample_loss(path, resolved, received);
    if (resolved == 0) {
        return false;
    }
    sample_rtt(path, now_ms, (uint16_t)(now_ms - ack->echo_ms));
    path->round_overflowed = path->round_overflowed || received < resolved;
    return frag_is_after(path->resolved, path->round_end) && end_round(path);
}

uint32_t frag_path_timeout_ms(const frag_path *path) {
    if (path->rtt_x8 == 0) {
        return FIRST_TIMEOUT_MS;
    }
    return path->rtt_x8 / 8 + frag_max(path->deviation_x8 / 2, TIMEOUT_MARGIN_MS);
}

uint32_t frag_path_loss(const frag_path *path) {
    uint64_t loss = (uint64_t)path->recent_lost * FRAG_CERTAIN / frag_max(1, path->recent_sent);
    return frag_min((uint32_t)loss, FRAG_CERTAIN - 1);
}

uint32_t frag_path_symbols_for(const frag_path *path, uint32_t needed) {
    uint32_t loss = frag_path_loss(path);
    /* Twice the expected need at the most, and no faith in a loss above three quarters. */
    uint32_t most = 2 * needed * FRAG_CERTAIN / frag_max(FRAG_CERTAIN - loss, FRAG_CERTAIN / 4);
    /* The binomial distribution, a symbol at a time: chance[i] that exactly i have arrived. */
    uint32_t chance[FRAG_BLOCK_FRAGMENTS] = {65536};
    uint32_t failure = chance[0];
    uint32_t symbols = 0;
    for (; failure > ACCEPTED_FAILURE && symbols < most; symbols++) {
        failure = 0;
        for (uint32_t i = needed; i-- > 0;) {
            uint32_t one_fewer = i > 0 ? chance[i - 1] : 0;
            chance[i] = (chance[i] * loss + one_fewer * (FRAG_CERTAIN - loss)) / FRAG_CERTAIN;
            failure += chance[i];
        }
    }
    return symbols;
}
