#include "hop.h"

#include "mesh_station_state.h"

static uint32_t repeats_to(const mesh_station *station, mesh_neighbour neighbour) {
    return neighbour == station->uplink.parent ? mesh_repeats_for(station->uplink.history)
                                               : mesh_routes_repeats(&station->routes, neighbour);
}

static bool transmit(mesh_station *station, mesh_neighbour to, size_t size) {
    bool queued =
        size > 0 && station->io->radio_send(station->io_context, to, station->datagram, size);
    station->counters[queued ? MESH_COUNT_SENT : MESH_COUNT_QUEUE_FULL]++;
    return queued;
}

/* In rounds, so that a neighbour's copies are spread out. A full queue ends them. */
static void repeat(mesh_station *station, const mesh_neighbour *neighbours, size_t count,
                   size_t size) {
    for (uint32_t round = 0; round < MESH_MOST_REPEATS; round++) {
        for (size_t i = 0; i < count; i++) {
            if (round < repeats_to(station, neighbours[i])) {
                if (!transmit(station, neighbours[i], size)) {
                    return;
                }
                station->counters[MESH_COUNT_REPEATED]++;
            }
        }
    }
}

void mesh_hop_send(mesh_station *station, const mesh_neighbour *neighbours, size_t count,
                   const mesh_datagram *datagram) {
    if (count == 0) {
        return;
    }
    size_t size = mesh_datagram_seal(station->datagram, datagram, station->membership.link_key);
    bool had_room = true;
    for (size_t i = 0; i < count; i++) {
        had_room &= transmit(station, neighbours[i], size);
    }
    /* Announcements and receipts go once, because they are what measures the hop. */
    if (had_room && datagram->header.kind == MESH_KIND_DATA) {
        repeat(station, neighbours, count, size);
    }
}
