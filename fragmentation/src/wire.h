/* The datagrams, and how a message is cut into fragments. docs/transport.md draws the layout. */
#ifndef FRAG_WIRE_H
#define FRAG_WIRE_H

#include "erasure.h"
#include "frag.h"

#define FRAG_LANES 2U
#define FRAG_DATA_HEADER 23U
/* How far a sender may run ahead: in messages of a lane, and in blocks of a message. */
#define FRAG_MESSAGE_WINDOW 16U
#define FRAG_BLOCK_WINDOW 16U

typedef enum {
    FRAG_KIND_HELLO,
    FRAG_KIND_GRANT,
    FRAG_KIND_REFUSE,
    FRAG_KIND_DATA,
    FRAG_KIND_ASK, /* DATA without a symbol: asks for room and for an acknowledgement */
    FRAG_KIND_BROADCAST,
    FRAG_KIND_ACK,
} frag_kind;

/* A message is cut into `fragments` equal parts, the last padded with zeros. */
typedef struct {
    uint32_t size;
    uint32_t fragments;
} frag_shape;

/* HELLO has a nonce and a time, REFUSE a ticket, and GRANT all five. */
typedef struct {
    uint32_t nonce;
    uint32_t ticket;
    uint32_t max_message;
    uint16_t mtu;
    uint16_t time_ms;
} frag_handshake;

typedef struct {
    uint32_t ticket;   /* in a BROADCAST, the sender's boot */
    uint32_t position; /* the cost of all that the session has sent, this datagram included */
    uint32_t sequence;
    frag_shape shape;
    uint16_t time_ms;
    uint16_t block;
    uint8_t lane;
    uint8_t symbol;
    const uint8_t *payload;
} frag_data;

typedef struct {
    uint32_t next_sequence; /* all before it have arrived */
    uint16_t whole;         /* bit i: next_sequence + i is whole, and waits for an earlier one */
    bool ask_first;         /* room is short: send only messages that have a report */
} frag_lane_ack;

typedef struct {
    uint32_t ticket;
    uint32_t position; /* the furthest seen */
    uint32_t received; /* the cost of what arrived; the rest was lost */
    uint16_t serial;
    uint16_t echo_ms; /* the time in the furthest datagram, plus how long ago it came */
    frag_lane_ack lanes[FRAG_LANES];
    const uint8_t *reports;
    size_t reports_size;
} frag_ack;

/* What a partly received message lacks. Blocks before first_block are whole, those after the listed
 * ones are empty. */
typedef struct {
    uint8_t lane;
    uint8_t offset; /* from the lane's next_sequence */
    uint16_t first_block;
    uint8_t blocks;
    uint8_t missing[FRAG_BLOCK_WINDOW];
} frag_report;

typedef struct {
    frag_kind kind;
    union {
        frag_handshake handshake;
        frag_data data;
        frag_ack ack;
    };
} frag_datagram;

frag_shape frag_shape_for(uint32_t size, uint32_t mtu);
uint32_t frag_fragment_size(frag_shape shape);
uint32_t frag_block_count(frag_shape shape);
uint32_t frag_block_fragments(frag_shape shape, uint32_t block);

/* What a datagram weighs in windows and in pacing: its payload, and an allowance for headers. */
uint32_t frag_cost(uint32_t payload_size);

bool frag_wire_is_our_version(const uint8_t *bytes, size_t size);

/* True only if every field is in range. `datagram` then points into `bytes`. */
bool frag_wire_parse(frag_datagram *datagram, const uint8_t *bytes, size_t size);

/* Takes the next report off a parsed acknowledgement. */
bool frag_wire_next_report(frag_ack *ack, frag_report *report);

/* Each returns the size written. */
size_t frag_wire_write_handshake(uint8_t *out, frag_kind kind, const frag_handshake *handshake);
size_t frag_wire_write_data(uint8_t *out, frag_kind kind, const frag_data *data,
                            const uint8_t *message);
size_t frag_wire_write_ack(uint8_t *out, const frag_ack *ack);
/* 0 if it does not fit. */
size_t frag_wire_write_report(uint8_t *out, size_t capacity, const frag_report *report);

#endif
