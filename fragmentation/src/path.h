/* What a sender has measured of the way to one peer, and how fast it may therefore send.
 *
 * The window follows queueing delay. Loss on an empty path is taken for the radio's, and costs no
 * speed; loss behind a standing backlog is taken for a full queue. Amounts are in units of
 * frag_cost. */
#ifndef FRAG_PATH_H
#define FRAG_PATH_H

#include "wire.h"

#define FRAG_CERTAIN 256U /* probabilities are in 256ths */

typedef struct {
    uint32_t sent;     /* the position of the last datagram */
    uint32_t resolved; /* all up to here has arrived or is lost */
    uint32_t received;
    uint32_t window;
    uint32_t round_end;    /* the window changes once a round trip, when this is resolved */
    uint32_t burst_credit; /* as of sent_ms */
    uint32_t sent_ms;
    uint32_t base_since_ms;
    uint32_t recent_sent;
    uint32_t recent_lost;
    uint32_t rtt_x8;       /* smoothed, in eighths of a millisecond */
    uint32_t deviation_x8; /* of the samples from it */
    uint16_t base_rtt_ms;  /* the least seen lately: the path with no queue */
    uint16_t next_base_rtt_ms;
    uint16_t round_rtt_ms; /* the least in this round */
    uint16_t mtu;
    bool round_filled_window;
    bool round_had_loss;
    uint8_t round_samples;
    bool is_crowded; /* much of the round trip is spent in queues */
} frag_path;

/* Starts a session's counts. The loss estimate of an earlier session stays. */
void frag_path_open(frag_path *path, uint32_t now_ms, uint32_t mtu, uint16_t echo_ms);

void frag_path_on_send(frag_path *path, uint32_t now_ms, uint32_t cost);

/* Returns true if the window was cut for a full queue. */
bool frag_path_on_ack(frag_path *path, uint32_t now_ms, const frag_ack *ack);

uint32_t frag_path_in_flight(const frag_path *path);

/* Until window and pacing allow another datagram. UINT32_MAX if that takes an acknowledgement. */
uint32_t frag_path_wait_ms(const frag_path *path, uint32_t now_ms);

/* How long after a datagram its acknowledgement is overdue. */
uint32_t frag_path_timeout_ms(const frag_path *path);

uint32_t frag_path_loss(const frag_path *path);

/* Known to lose little, so that a short silence already means something. */
bool frag_path_is_clean(const frag_path *path);

/* How many symbols to have in flight so that `needed` of them very likely arrive. */
uint32_t frag_path_symbols_for(const frag_path *path, uint32_t needed);

#endif
