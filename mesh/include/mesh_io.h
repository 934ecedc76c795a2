/* What the mesh needs from the machine under it. No call may block. */
#ifndef MESH_IO_H
#define MESH_IO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How the radio names a node one hop away: an IPv4 address on a board. Never 0. */
typedef uint32_t mesh_neighbour;

typedef struct {
    /* The parent in the radio's tree, or 0 for the root and for an orphan. */
    mesh_neighbour (*radio_parent)(void *context);
    /* False if the datagram could not be queued. */
    bool (*radio_send)(void *context, mesh_neighbour to, const uint8_t *datagram, size_t size);
    /* The next datagram's size, or 0 if none waits. */
    size_t (*radio_receive)(void *context, mesh_neighbour *from, uint8_t *out, size_t capacity);
    /* Queues all of the bytes, or none and returns false. */
    bool (*serial_write)(void *context, const uint8_t *bytes, size_t size);
    size_t (*serial_read)(void *context, uint8_t *out, size_t capacity);
} mesh_io;

#endif
