#include "wire.h"

#include "numbers.h"

/* The first byte is version:3, flags:2, kind:3. */
#define VERSION 1U
#define VERSION_SHIFT 5
#define FLAGS_SHIFT 3
#define REPORT_HEADER 4U
#define HEADER_ALLOWANCE 64U

frag_shape frag_shape_for(uint32_t size, uint32_t mtu) {
    return (frag_shape){size, frag_max(1, frag_divide_up(size, mtu - FRAG_DATA_HEADER))};
}

uint32_t frag_fragment_size(frag_shape shape) {
    return frag_divide_up(shape.size, shape.fragments);
}

uint32_t frag_block_count(frag_shape shape) {
    return frag_divide_up(shape.fragments, FRAG_BLOCK_FRAGMENTS);
}

uint32_t frag_block_fragments(frag_shape shape, uint32_t block) {
    return frag_min(FRAG_BLOCK_FRAGMENTS, shape.fragments - block * FRAG_BLOCK_FRAGMENTS);
}

uint32_t frag_cost(uint32_t payload_size) {
    return payload_size + HEADER_ALLOWANCE;
}

typedef struct {
    const uint8_t *next;
    size_t left;
    bool overrun;
} reader;

static uint32_t take(reader *in, size_t width) {
    if (width > in->left) {
        in->overrun = true;
        return 0;
    }
    uint32_t value = 0;
    for (in->left -= width; width > 0; width--) {
        value = value << 8 | *in->next++;
    }
    return value;
}

static uint8_t *put(uint8_t *out, uint32_t value, size_t width) {
    while (width-- > 0) {
        *out++ = (uint8_t)(value >> (8 * width));
    }
    return out;
}

static uint8_t *put_kind(uint8_t *out, frag_kind kind, uint32_t flags) {
    return put(out, VERSION << VERSION_SHIFT | flags << FLAGS_SHIFT | (uint32_t)kind, 1);
}

size_t frag_wire_write_handshake(uint8_t *out, frag_kind kind, const frag_handshake *handshake) {
    uint8_t *end = put_kind(out, kind, 0);
    if (kind != FRAG_KIND_REFUSE) {
        end = put(end, handshake->nonce, 4);
        end = put(end, handshake->time_ms, 2);
    }
    if (kind != FRAG_KIND_HELLO) {
        end = put(end, handshake->ticket, 4);
    }
    if (kind == FRAG_KIND_GRANT) {
        end = put(end, handshake->mtu, 2);
        end = put(end, handshake->max_message, 3);
    }
    return (size_t)(end - out);
}

static bool parse_handshake(frag_handshake *handshake, frag_kind kind, reader *in) {
    *handshake = (frag_handshake){0};
    if (kind != FRAG_KIND_REFUSE) {
        handshake->nonce = take(in, 4);
        handshake->time_ms = (uint16_t)take(in, 2);
    }
    if (kind != FRAG_KIND_HELLO) {
        handshake->ticket = take(in, 4);
    }
    if (kind == FRAG_KIND_GRANT) {
        handshake->mtu = (uint16_t)take(in, 2);
        handshake->max_message = take(in, 3);
    }
    return in->left == 0 && (kind != FRAG_KIND_GRANT || handshake->mtu >= FRAG_MIN_MTU);
}

size_t frag_wire_write_data(uint8_t *out, frag_kind kind, const frag_data *data,
                            const uint8_t *message) {
    uint8_t *end = put_kind(out, kind, data->lane);
    end = put(end, data->ticket, 4);
    end = put(end, data->position, 4);
    end = put(end, data->time_ms, 2);
    end = put(end, data->sequence, 4);
    end = put(end, data->shape.size, 3);
    end = put(end, data->shape.fragments, 2);
    end = put(end, data->block, 2);
    end = put(end, data->symbol, 1);
    if (kind == FRAG_KIND_ASK) {
        return FRAG_DATA_HEADER;
    }
    uint32_t fragment_size = frag_fragment_size(data->shape);
    uint32_t full_block = FRAG_BLOCK_FRAGMENTS * fragment_size;
    uint32_t start = data->block * full_block;
    frag_erasure_encode(end, fragment_size, message + start,
                        frag_min(full_block, data->shape.size - start), data->symbol);
    return FRAG_DATA_HEADER + fragment_size;
}

static bool parse_data(frag_data *data, frag_kind kind, uint32_t flags, reader *in) {
    data->lane = (uint8_t)flags;
    data->ticket = take(in, 4);
    data->position = take(in, 4);
    data->time_ms = (uint16_t)take(in, 2);
    data->sequence = take(in, 4);
    data->shape.size = take(in, 3);
    data->shape.fragments = take(in, 2);
    data->block = (uint16_t)take(in, 2);
    data->symbol = (uint8_t)take(in, 1);
    data->payload = in->next;

    frag_shape shape = data->shape;
    uint32_t most_fragments = frag_shape_for(shape.size, FRAG_MIN_MTU).fragments;
    return data->lane < FRAG_LANES && shape.fragments >= 1 && shape.fragments <= most_fragments &&
           data->block < frag_block_count(shape) &&
           (data->symbol >= FRAG_FIRST_REPAIR ||
            data->symbol < frag_block_fragments(shape, data->block)) &&
           in->left == (kind == FRAG_KIND_ASK ? 0 : frag_fragment_size(shape));
}

size_t frag_wire_write_report(uint8_t *out, size_t capacity, const frag_report *report) {
    if (REPORT_HEADER + report->blocks > capacity) {
        return 0;
    }
    uint8_t *end = put(out, report->lane * FRAG_MESSAGE_WINDOW + report->offset, 1);
    end = put(end, report->first_block, 2);
    end = put(end, report->blocks, 1);
    for (uint32_t i = 0; i < report->blocks; i++) {
        end = put(end, report->missing[i], 1);
    }
    return (size_t)(end - out);
}

bool frag_wire_next_report(frag_ack *ack, frag_report *report) {
    reader in = {.next = ack->reports, .left = ack->reports_size};
    uint32_t message = take(&in, 1);
    report->lane = (uint8_t)(message / FRAG_MESSAGE_WINDOW);
    report->offset = (uint8_t)(message % FRAG_MESSAGE_WINDOW);
    report->first_block = (uint16_t)take(&in, 2);
    report->blocks = (uint8_t)take(&in, 1);
    if (report->lane >= FRAG_LANES || report->blocks > FRAG_BLOCK_WINDOW) {
        return false;
    }
    for (uint32_t i = 0; i < report->blocks; i++) {
        report->missing[i] = (uint8_t)take(&in, 1);
        if (report->missing[i] > FRAG_BLOCK_FRAGMENTS) {
            return false;
        }
    }
    if (in.overrun) {
        return false;
    }
    ack->reports = in.next;
    ack->reports_size = in.left;
    return true;
}

size_t frag_wire_write_ack(uint8_t *out, const frag_ack *ack) {
    uint32_t flags = (ack->lanes[0].ask_first ? 1U : 0U) | (ack->lanes[1].ask_first ? 2U : 0U);
    uint8_t *end = put_kind(out, FRAG_KIND_ACK, flags);
    end = put(end, ack->ticket, 4);
    end = put(end, ack->serial, 2);
    end = put(end, ack->position, 4);
    end = put(end, ack->received, 4);
    end = put(end, ack->echo_ms, 2);
    for (uint32_t lane = 0; lane < FRAG_LANES; lane++) {
        end = put(end, ack->lanes[lane].next_sequence, 4);
        end = put(end, ack->lanes[lane].whole, 2);
    }
    return (size_t)(end - out);
}

static bool parse_ack(frag_ack *ack, uint32_t flags, reader *in) {
    ack->ticket = take(in, 4);
    ack->serial = (uint16_t)take(in, 2);
    ack->position = take(in, 4);
    ack->received = take(in, 4);
    ack->echo_ms = (uint16_t)take(in, 2);
    for (uint32_t lane = 0; lane < FRAG_LANES; lane++) {
        ack->lanes[lane].next_sequence = take(in, 4);
        ack->lanes[lane].whole = (uint16_t)take(in, 2);
        ack->lanes[lane].ask_first = (flags >> lane & 1U) != 0;
    }
    ack->reports = in->next;
    ack->reports_size = in->left;

    frag_ack rest = *ack;
    frag_report report;
    while (rest.reports_size > 0) {
        if (!frag_wire_next_report(&rest, &report)) {
            return false;
        }
    }
    return true;
}

bool frag_wire_is_our_version(const uint8_t *bytes, size_t size) {
    return size > 0 && bytes[0] >> VERSION_SHIFT == VERSION;
}

bool frag_wire_parse(frag_datagram *datagram, const uint8_t *bytes, size_t size) {
    if (!frag_wire_is_our_version(bytes, size)) {
        return false;
    }
    reader in = {.next = bytes + 1, .left = size - 1};
    uint32_t flags = bytes[0] >> FLAGS_SHIFT & 3U;
    datagram->kind = (frag_kind)(bytes[0] & 7U);
    bool valid = false;
    switch (datagram->kind) {
    case FRAG_KIND_HELLO:
    case FRAG_KIND_GRANT:
    case FRAG_KIND_REFUSE:
        valid = flags == 0 && parse_handshake(&datagram->handshake, datagram->kind, &in);
        break;
    case FRAG_KIND_DATA:
    case FRAG_KIND_ASK:
    case FRAG_KIND_BROADCAST:
        valid = parse_data(&datagram->data, datagram->kind, flags, &in);
        break;
    case FRAG_KIND_ACK:
        valid = parse_ack(&datagram->ack, flags, &in);
        break;
    }
    return valid && !in.overrun;
}
