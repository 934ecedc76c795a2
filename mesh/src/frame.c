#include "frame.h"

#include "bytes.h"

/* COBS: a block is a length byte and the bytes up to the next zero, which is left out. The longest
 * block stands for no zero. */
#define LONGEST_BLOCK 0xFFU

typedef struct {
    uint8_t *out;
    size_t block; /* where the open block's length goes */
    size_t size;
} stuffer;

/* The CRC of zlib and Ethernet, four bits at a time. Start from 0, and chain as with zlib's. */
static uint32_t extend_crc(uint32_t crc, const uint8_t *bytes, size_t size) {
    static const uint32_t of_nibble[16] = {
        0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC, 0x76DC4190, 0x6B6B51F4,
        0x4DB26158, 0x5005713C, 0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C,
        0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C,
    };
    crc = ~crc;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        crc = crc >> 4 ^ of_nibble[crc & 0xFU];
        crc = crc >> 4 ^ of_nibble[crc & 0xFU];
    }
    return ~crc;
}

static void close_block(stuffer *to) {
    to->out[to->block] = (uint8_t)(to->size - to->block);
    to->block = to->size++;
}

static void stuff(stuffer *to, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != 0) {
            to->out[to->size++] = bytes[i];
        }
        if (bytes[i] == 0 || to->size - to->block == LONGEST_BLOCK) {
            close_block(to);
        }
    }
}

/* Works in place. Returns the plain size, or 0 if a block runs past the end. */
static size_t unstuff(uint8_t *bytes, size_t size) {
    size_t plain = 0;
    size_t at = 0;
    while (at < size) {
        size_t length = bytes[at];
        size_t end = at + length;
        if (end > size) {
            return 0;
        }
        for (at++; at < end; at++) {
            bytes[plain++] = bytes[at];
        }
        if (length != LONGEST_BLOCK && at < size) {
            bytes[plain++] = 0;
        }
    }
    return plain;
}

size_t mesh_frame_write(uint8_t out[MESH_FRAME_MAX_SIZE], const mesh_frame *frame) {
    uint8_t header[MESH_FRAME_HEADER_SIZE] = {MESH_FRAME_VERSION, (uint8_t)frame->kind};
    mesh_put32(header + 2, frame->source);
    mesh_put32(header + 6, frame->destination);
    uint8_t crc[MESH_FRAME_CRC_SIZE];
    mesh_put32(crc, extend_crc(extend_crc(0, header, sizeof header), frame->payload, frame->size));

    out[0] = 0;
    stuffer to = {.out = out, .block = 1, .size = 2};
    stuff(&to, header, sizeof header);
    stuff(&to, frame->payload, frame->size);
    stuff(&to, crc, sizeof crc);
    close_block(&to);
    out[to.block] = 0;
    return to.size;
}

static mesh_frame_result parse(mesh_frame *out, const uint8_t *bytes, size_t size) {
    if (size < MESH_FRAME_HEADER_SIZE + MESH_FRAME_CRC_SIZE || size > MESH_FRAME_MAX_PLAIN) {
        return MESH_FRAME_DAMAGED;
    }
    size_t checked = size - MESH_FRAME_CRC_SIZE;
    if (extend_crc(0, bytes, checked) != mesh_get32(bytes + checked)) {
        return MESH_FRAME_DAMAGED;
    }
    if (bytes[0] != MESH_FRAME_VERSION) {
        return MESH_FRAME_OTHER_VERSION;
    }
    if (bytes[1] < MESH_FRAME_DATA || bytes[1] > MESH_FRAME_WELCOME) {
        return MESH_FRAME_DAMAGED;
    }
    *out = (mesh_frame){.kind = (mesh_frame_kind)bytes[1],
                        .source = mesh_get32(bytes + 2),
                        .destination = mesh_get32(bytes + 6),
                        .payload = bytes + MESH_FRAME_HEADER_SIZE,
                        .size = checked - MESH_FRAME_HEADER_SIZE};
    return MESH_FRAME_READY;
}

mesh_frame_result mesh_frame_read(mesh_frame_reader *reader, mesh_frame *out, uint8_t byte) {
    if (byte != 0) {
        if (reader->size < sizeof reader->bytes) {
            reader->bytes[reader->size++] = byte;
        } else {
            reader->overflowed = true;
        }
        return MESH_FRAME_PENDING;
    }
    size_t size = reader->size;
    bool overflowed = reader->overflowed;
    reader->size = 0;
    reader->overflowed = false;
    if (size == 0) {
        return MESH_FRAME_PENDING;
    }
    return overflowed ? MESH_FRAME_DAMAGED
                      : parse(out, reader->bytes, unstuff(reader->bytes, size));
}
