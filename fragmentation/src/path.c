#include "path.h"

#include "numbers.h"

/* In full datagrams. */
#define FIRST_WINDOW 10U
#define LEAST_WINDOW 3U

#define BURST 3U
#define BACKLOG_LOW 2U
#define BACKLOG_HIGH 4U
#define LOSS_MEMORY 128U

/* The least of fewer round trips than this says little about a standing queue. */
#define ROUND_SAMPLES 6U
#define MOST_WINDOW_BYTES 65536U
#define FIRST_TIMEOUT_MS 100U
#define TIMEOUT_MARGIN_MS 4U
#define BASE_RTT_LIFE_MS 10000U
#define NO_RTT UINT16_MAX
/* Spare symbols are added until a block fails this rarely, in 65536ths. */
#define ACCEPTED_FAILURE 2000U

static uint32_t datagrams(const frag_path *path, uint32_t count) {
    return count * frag_cost(path->mtu - FRAG_DATA_HEADER);
}

static void set_window(frag_path *path, uint32_t window) {
    path->window = frag_max(frag_min(window, MOST_WINDOW_BYTES), datagrams(path, LEAST_WINDOW));
}

/* The two clocks tick apart, so on a quick path the echo can seem to come from the future. */
static uint16_t round_trip_ms(uint32_t now_ms, uint16_t echo_ms) {
    uint16_t elapsed_ms = (uint16_t)(now_ms - echo_ms);
    return elapsed_ms <= INT16_MAX ? elapsed_ms : 0;
}

void frag_path_open(frag_path *path, uint32_t now_ms, uint32_t mtu, uint16_t echo_ms) {
    uint16_t rtt_ms = round_trip_ms(now_ms, echo_ms);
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
    set_window(path, datagrams(path, FIRST_WINDOW));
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

static void sample_rtt(frag_path *path, uint16_t rtt_ms) {
    uint32_t sample_x8 = 8U * rtt_ms;
    uint32_t error_x8 = frag_max(sample_x8, path->rtt_x8) - frag_min(sample_x8, path->rtt_x8);
    path->deviation_x8 = (3 * path->deviation_x8 + error_x8) / 4;
    path->rtt_x8 = frag_max(1, (7 * path->rtt_x8 + sample_x8) / 8);
}

static void sample_queue(frag_path *path, uint32_t now_ms, uint16_t rtt_ms) {
    /* The base is forgotten in time, because a node may move to a longer route. */
    if (now_ms - path->base_since_ms >= BASE_RTT_LIFE_MS) {
        path->base_rtt_ms = path->next_base_rtt_ms;
        path->next_base_rtt_ms = NO_RTT;
        path->base_since_ms = now_ms;
    }
    path->base_rtt_ms = (uint16_t)frag_min(path->base_rtt_ms, rtt_ms);
    path->next_base_rtt_ms = (uint16_t)frag_min(path->next_base_rtt_ms, rtt_ms);
    path->round_rtt_ms = (uint16_t)frag_min(path->round_rtt_ms, rtt_ms);
    path->round_samples = (uint8_t)frag_min(path->round_samples + 1U, ROUND_SAMPLES);
}

static void sample_loss(frag_path *path, uint32_t resolved, uint32_t received) {
    path->round_had_loss = path->round_had_loss || received < resolved;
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

/* Loss takes the standing backlog out of the window, and no more. So a full queue drains, and a
 * lossy radio with no queue before it keeps its pace. */
static bool adjust_window(frag_path *path) {
    uint32_t one = datagrams(path, 1);
    uint32_t standing = backlog(path, path->round_rtt_ms);
    /* A very short queue overflows without ever standing, and shows only in the average. */
    uint32_t usual = path->round_had_loss ? backlog(path, path->rtt_x8 / 8) : standing;
    /* Our own bursts explain a datagram or so. */
    bool congested = path->round_had_loss && standing > frag_min(one + one / 2, path->window / 3);
    path->is_crowded = standing > path->window / 2;

    uint32_t window = path->window;
    if (congested) {
        window -= frag_min(standing - standing / 4, window / 2);
    } else if (standing > BACKLOG_HIGH * one) {
        window -= (standing - BACKLOG_HIGH * one) / 2;
    } else if (path->round_filled_window && standing < BACKLOG_LOW * one && usual < BURST * one) {
        window += usual < one / 2 ? frag_max(window / 4, one) : one;
    }
    set_window(path, window);
    return congested;
}

static bool end_round(frag_path *path) {
    bool congested = adjust_window(path);
    path->round_end = path->sent;
    path->round_rtt_ms = NO_RTT;
    path->round_filled_window = false;
    path->round_had_loss = false;
    path->round_samples = 0;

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
    uint16_t rtt_ms = round_trip_ms(now_ms, ack->echo_ms);
    sample_rtt(path, rtt_ms);
    /* Beside a small datagram's round trip, a large one's own airtime would look like a queue. */
    if (received >= datagrams(path, 1) / 2) {
        sample_queue(path, now_ms, rtt_ms);
    }

    return path->round_samples == ROUND_SAMPLES && frag_is_after(path->resolved, path->round_end) &&
           end_round(path);
}

uint32_t frag_path_timeout_ms(const frag_path *path) {
    if (path->rtt_x8 == 0) {
        return FIRST_TIMEOUT_MS;
    }
    return path->rtt_x8 / 8 + frag_max(path->deviation_x8 / 2, TIMEOUT_MARGIN_MS);
}

bool frag_path_is_clean(const frag_path *path) {
    return path->mtu != 0 && path->recent_sent >= datagrams(path, LEAST_WINDOW) &&
           frag_path_loss(path) < FRAG_CERTAIN / 4;
}

uint32_t frag_path_loss(const frag_path *path) {
    uint64_t loss = (uint64_t)path->recent_lost * FRAG_CERTAIN / frag_max(1, path->recent_sent);
    return frag_min((uint32_t)loss, FRAG_CERTAIN - 1);
}

uint32_t frag_path_symbols_for(const frag_path *path, uint32_t needed) {
    if (path->is_crowded) {
        return needed;
    }
    uint32_t loss = frag_path_loss(path);
    /* Twice the expected need at the most, and a loss above three quarters counts as that. */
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
