/* A board's end of the serial line. Every board serves the computer on its USB port there, and a
 * root also passes the tallier's datagrams to and from the mesh, keeping nothing about them. */
#ifndef MESH_BRIDGE_H
#define MESH_BRIDGE_H

#include "mesh_station.h"

void mesh_bridge_receive(mesh_station *station, uint32_t now_ms, const uint8_t *bytes, size_t size);

void mesh_bridge_send(mesh_station *station, frag_address source, frag_address destination,
                      const uint8_t *payload, size_t size);

#endif
