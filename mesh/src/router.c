#include "router.h"

#include "hop.h"
#include "mesh_station_state.h"
#include "serial.h"
#include "tree.h"

/* Where a datagram came from if not from the radio. */
#define FROM_HERE ((mesh_neighbour)0)

/* One copy to each neighbour, since the radio retries only what is addressed to one receiver. */
static void flood(mesh_station *station, mesh_neighbour from, const mesh_datagram *datagram) {
    mesh_neighbour parent = station->uplink.parent;
    mesh_neighbour neighbours[1 + MESH_MAX_ROUTES];
    size_t count = 0;
    if (parent != 0 && parent != from) {
        neighbours[count++] = parent;
    }
    for (size_t i = 0; i < MESH_MAX_ROUTES; i++) {
        const mesh_route *route = &station->routes.slots[i];
        if (route->is_child && route->via != from && route->via != parent) {
            neighbours[count++] = route->via;
        }
    }
    mesh_hop_send(station, neighbours, count, datagram);
}

static void forward(mesh_station *station, mesh_neighbour from, mesh_datagram datagram) {
    if (datagram.header.hops_left == 0) {
        station->counters[MESH_COUNT_HOP_LIMIT]++;
        return;
    }
    datagram.header.hops_left--;
    if (datagram.header.destination == FRAG_EVERYONE) {
        flood(station, from, &datagram);
        return;
    }
    mesh_neighbour next = mesh_routes_find(&station->routes, datagram.header.destination);
    if (next == 0) {
        next = station->uplink.parent;
    }
    if (next == 0 || next == from) {
        station->counters[MESH_COUNT_NO_ROUTE]++;
        return;
    }
    mesh_hop_send(station, &next, 1, &datagram);
}

static void route(mesh_station *station, uint32_t now_ms, mesh_neighbour from,
                  const mesh_datagram *datagram) {
    const mesh_membership *self = &station->membership;
    frag_address source = datagram->header.source;
    frag_address destination = datagram->header.destination;
    bool for_everyone = destination == FRAG_EVERYONE;
    bool for_endpoint = destination == self->address;
    bool for_bridge = destination == MESH_TALLIER && self->is_root;

    if (for_endpoint || (for_everyone && source != self->address)) {
        frag_input(station->endpoint, now_ms, source, datagram->payload, datagram->size);
    }
    if (for_bridge || (for_everyone && self->is_root && source != MESH_TALLIER)) {
        mesh_serial_send(station, source, destination, datagram->payload, datagram->size);
    }
    if (!for_endpoint && !for_bridge) {
        forward(station, from, *datagram);
    }
}

static bool is_mesh_destination(frag_address address) {
    return address == MESH_TALLIER || address >= MESH_FIRST_BOARD;
}

/* This is what keeps the USB addresses off the radio, even for a sender who has the link key. */
static bool may_come_by_radio(const mesh_station *station, const mesh_header *header) {
    if (header->kind != MESH_KIND_DATA) {
        return mesh_is_board(header->source);
    }
    bool from_tallier = header->source == MESH_TALLIER && !station->membership.is_root;
    return (from_tallier || mesh_is_board(header->source)) &&
           is_mesh_destination(header->destination);
}

void mesh_router_receive(mesh_station *station, uint32_t now_ms, mesh_neighbour from, size_t size) {
    mesh_datagram datagram;
    mesh_datagram_result result = MESH_DATAGRAM_MALFORMED;
    if (from != FROM_HERE && size <= station->mtu) {
        result =
            mesh_datagram_open(&datagram, station->datagram, size, station->membership.link_key);
    }
    if (result != MESH_DATAGRAM_OK) {
        bool malformed = result == MESH_DATAGRAM_MALFORMED;
        station->counters[malformed ? MESH_COUNT_MALFORMED : MESH_COUNT_UNAUTHENTIC]++;
        return;
    }
    const mesh_header *header = &datagram.header;
    if (!may_come_by_radio(station, header) || header->source == station->membership.address) {
        station->counters[MESH_COUNT_FORBIDDEN]++;
    } else if (header->kind == MESH_KIND_ANNOUNCEMENT) {
        mesh_tree_take_announcement(station, now_ms, from, &datagram);
    } else if (header->kind == MESH_KIND_RECEIPT) {
        mesh_tree_take_receipt(station, now_ms, from, &datagram);
    } else if (mesh_duplicates_admit(&station->duplicates, header)) {
        route(station, now_ms, from, &datagram);
    } else {
        station->counters[MESH_COUNT_DUPLICATE]++;
    }
}

void mesh_router_originate(mesh_station *station, uint32_t now_ms, frag_address source,
                           frag_address destination, const uint8_t *payload, size_t size) {
    if (!station->joined) {
        station->counters[MESH_COUNT_NO_ROUTE]++;
        return;
    }
    if (!is_mesh_destination(destination) || destination == source) {
        station->counters[MESH_COUNT_FORBIDDEN]++;
        return;
    }
    const mesh_datagram datagram = {.header = {.kind = MESH_KIND_DATA,
                                               .hops_left = MESH_HOP_LIMIT,
                                               .source = source,
                                               .destination = destination,
                                               .boot_id = station->boot_id,
                                               .sequence = ++station->sequence},
                                    .payload = payload,
                                    .size = size};
    route(station, now_ms, FROM_HERE, &datagram);
}
