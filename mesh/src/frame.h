/* What crosses the serial line. A zero byte stands before and after each frame, and COBS keeps
 * zeros out of it, so the reader resynchronises after any noise.
 *
 *     version 1 | kind 1 | source 4 | destination 4 | payload | CRC-32 of all before it 4
 */
#ifndef MESH_FRAME_H
#define MESH_FRAME_H

#include "datagram.h"

#define MESH_FRAME_VERSION 1
#define MESH_FRAME_HEADER_SIZE 10
#define MESH_FRAME_CRC_SIZE 4
#define MESH_FRAME_MAX_PLAIN (MESH_FRAME_HEADER_SIZE + MESH_MAX_PAYLOAD + MESH_FRAME_CRC_SIZE)
#define MESH_FRAME_MAX_STUFFED (MESH_FRAME_MAX_PLAIN + MESH_FRAME_MAX_PLAIN / 254 + 1)
#define MESH_FRAME_MAX_SIZE (MESH_FRAME_MAX_STUFFED + 2)
/* A welcome's payload is the board's MTU. */
#define MESH_WELCOME_SIZE 2

typedef enum {
    MESH_FRAME_DATA = 1,
    MESH_FRAME_HELLO,   /* the computer asks whether a board is there */
    MESH_FRAME_WELCOME, /* and the board answers */
} mesh_frame_kind;

typedef struct {
    mesh_frame_kind kind;
    frag_address source;
    frag_address destination;
    const uint8_t *payload;
    size_t size; /* at most MESH_MAX_PAYLOAD */
} mesh_frame;

/* Ready for use when zeroed. */
typedef struct {
    uint8_t bytes[MESH_FRAME_MAX_STUFFED];
    size_t size;
    bool overflowed;
} mesh_frame_reader;

typedef enum {
    MESH_FRAME_PENDING,
    MESH_FRAME_READY,
    MESH_FRAME_DAMAGED,
    MESH_FRAME_OTHER_VERSION,
} mesh_frame_result;

/* Returns the size written. */
size_t mesh_frame_write(uint8_t out[MESH_FRAME_MAX_SIZE], const mesh_frame *frame);

/* A ready frame's payload lies in the reader, and lasts until the next byte. */
mesh_frame_result mesh_frame_read(mesh_frame_reader *reader, mesh_frame *out, uint8_t byte);

#endif
