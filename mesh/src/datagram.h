/* What crosses the radio: a header, a payload, and a tag over both.
 *
 *     version 1 | kind 1 | hops left 1 | source 4 | destination 4 | boot id 4 | sequence 4
 *     payload
 *     the first 8 bytes of HMAC-SHA-256 under the link key
 */
#ifndef MESH_DATAGRAM_H
#define MESH_DATAGRAM_H

#include "mesh_station.h"

#define MESH_DATAGRAM_VERSION 1
#define MESH_HEADER_SIZE 19
#define MESH_TAG_SIZE 8
#define MESH_OVERHEAD (MESH_HEADER_SIZE + MESH_TAG_SIZE)
#define MESH_MAX_PAYLOAD (MESH_MTU_DEFAULT - MESH_OVERHEAD)

typedef enum {
    MESH_KIND_DATA = 1,
    MESH_KIND_ANNOUNCEMENT,
    MESH_KIND_RECEIPT,
} mesh_kind;

typedef struct {
    mesh_kind kind;
    /* An announcement makes one hop, and has here the repeats that the child asks for. */
    uint8_t hops_left;
    frag_address source;
    frag_address destination;
    /* Of the board that first put it on the air: for the tallier's datagrams, the root. */
    uint32_t boot_id;
    uint32_t sequence;
} mesh_header;

typedef struct {
    mesh_header header;
    const uint8_t *payload;
    size_t size;
} mesh_datagram;

typedef enum {
    MESH_DATAGRAM_OK,
    MESH_DATAGRAM_MALFORMED,
    MESH_DATAGRAM_UNAUTHENTIC,
} mesh_datagram_result;

static inline bool mesh_is_board(frag_address address) {
    return address >= MESH_FIRST_BOARD && address != FRAG_EVERYONE;
}

/* Writes MESH_OVERHEAD more bytes than the payload has, which may already lie anywhere in `out`.
 * Returns that size, or 0 if the hash failed. */
size_t mesh_datagram_seal(uint8_t *out, const mesh_datagram *datagram,
                          const uint8_t key[MESH_KEY_SIZE]);

/* The payload points into `bytes`. */
mesh_datagram_result mesh_datagram_open(mesh_datagram *out, const uint8_t *bytes, size_t size,
                                        const uint8_t key[MESH_KEY_SIZE]);

#endif
