/* The link that all transports share. Each direction has a drop-tail queue, then a radio of fixed
 * rate that loses packets at random after spending their airtime, then a fixed delay. */
#ifndef BENCH_LINK_H
#define BENCH_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LINK_UDP_PAYLOAD 1400
#define LINK_UDP_HEADERS 28
#define LINK_MTU (LINK_UDP_PAYLOAD + LINK_UDP_HEADERS)

typedef enum {
    SENDER,
    RECEIVER
} link_side;

typedef struct {
    uint64_t arrival_us;
    size_t size;
    uint8_t bytes[LINK_MTU];
} link_packet;

typedef struct {
    uint64_t bits_per_second;
    uint64_t round_trip_us;
    uint64_t queue_bytes;
} link_settings;

void link_open(const link_settings *settings, bool real_time);
void link_set_loss(uint32_t percent, unsigned seed);

uint64_t link_now_us(void);
uint32_t link_now_ms(void);
/* In virtual time: moves to the next arrival or the next millisecond. */
void link_advance(void);

/* `headers` is what the packet weighs on the wire beyond `size`. */
void link_send(link_side from, const void *bytes, size_t size, size_t headers);
/* NULL if none has arrived. */
const link_packet *link_receive(link_side at);
/* UINT64_MAX when the link is empty. */
uint64_t link_next_arrival_us(void);

/* All that was handed to the link, in both directions, lost or not. */
uint64_t link_wire_bytes(void);
/* How late packets were taken on average. In real time this is the machine's error. */
uint64_t link_mean_lateness_us(void);

#endif
