/* Sends a datagram to radio neighbours. */
#ifndef MESH_HOP_H
#define MESH_HOP_H

#include "datagram.h"

/* Seals it once for all `count` of them, and repeats data on hops that lose much. Overwrites the
 * station's datagram buffer. */
void mesh_hop_send(mesh_station *station, const mesh_neighbour *neighbours, size_t count,
                   const mesh_datagram *datagram);

#endif
