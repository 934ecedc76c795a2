/* Writes frames to a board's serial line. */
#ifndef MESH_SERIAL_H
#define MESH_SERIAL_H

#include "mesh_station.h"

/* Answers the computer's hello with this board's MTU. */
void mesh_serial_welcome(mesh_station *station);

void mesh_serial_send(mesh_station *station, frag_address source, frag_address destination,
                      const uint8_t *payload, size_t size);

#endif
