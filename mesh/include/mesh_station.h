/* One board's place in the network: its router, its serial line and its message endpoint. */
#ifndef MESH_STATION_H
#define MESH_STATION_H

#include "frag.h"
#include "mesh_io.h"

/* The tallier, behind the root's serial port. */
#define MESH_TALLIER ((frag_address)1)
/* The computer on a board's own USB port, and that board as the computer addresses it. Neither
 * crosses the radio, so a message from MESH_USB_HOST did come over the cable. */
#define MESH_USB_HOST ((frag_address)2)
#define MESH_USB_BOARD ((frag_address)3)
/* Boards have addresses from here up to, and not including, FRAG_EVERYONE. */
#define MESH_FIRST_BOARD ((frag_address)16)

#define MESH_MTU_DEFAULT 1400
#define MESH_MTU_MIN 250
#define MESH_MAX_MESSAGE 2688
#define MESH_KEY_SIZE 32

typedef struct {
    frag_address address;
    bool is_root;
    uint8_t link_key[MESH_KEY_SIZE];
} mesh_membership;

typedef struct {
    frag_address parent; /* 0 for the root and for an orphan */
    uint32_t level;      /* 1 for the root, 0 when not known */
} mesh_place;

/* Defined in mesh_station_state.h, so that callers can give it static storage. */
typedef struct mesh_station mesh_station;

/* Until it joins a mesh, a station serves only its USB port. `boot_id` is fresh and random. */
bool mesh_station_init(mesh_station *station, const mesh_io *io, void *io_context, uint32_t mtu,
                       uint32_t boot_id);

/* NULL leaves the mesh. */
void mesh_station_join(mesh_station *station, uint32_t now_ms, const mesh_membership *membership);

/* Moves whatever waits between the radio, the serial line and the endpoint. Returns how long it
 * may idle if nothing arrives and nothing is sent. */
uint32_t mesh_station_pump(mesh_station *station, uint32_t now_ms);

frag_endpoint *mesh_station_endpoint(mesh_station *station);

mesh_place mesh_station_place(const mesh_station *station);

/* Drops this share of the datagrams that the radio receives, to test boards under loss. */
void mesh_station_set_loss(mesh_station *station, uint32_t percent);

/* The mesh's own counters by index. NULL past the last. */
const char *mesh_station_counter(const mesh_station *station, size_t index, uint32_t *value);

#endif
