#include "hop.h"

#include "mesh_station_state.h"

void mesh_hop_send(mesh_station *station, const mesh_neighbour *neighbours, size_t count,
                   const mesh_datagram *datagram) {
    if (count == 0) {
        return;
    }
    size_t size = mesh_datagram_seal(station->datagram, datagram, station->membership.link_key);
    for (size_t i = 0; i < count; i++) {
        bool queued = size > 0 && station->io->radio_send(station->io_context, neighbours[i],
                                                          station->datagram, size);
        station->counters[queued ? MESH_COUNT_SENT : MESH_COUNT_QUEUE_FULL]++;
    }
}
