/* Takes frames from a board's serial line. Every board serves the computer on its USB port, and a
 * root also passes the tallier's datagrams into the mesh, keeping nothing about them. */
#ifndef MESH_BRIDGE_H
#define MESH_BRIDGE_H

#include "mesh_station.h"

void mesh_bridge_receive(mesh_station *station, uint32_t now_ms, const uint8_t *bytes, size_t size);

#endif
