#include "sniffer.h"

#include "fragmentation/src/wire.h"
#include "log.h"
#include "mesh/src/datagram.h"

static const char *name_of(frag_kind kind) {
    switch (kind) {
    case FRAG_KIND_DATA:
        return "fragment";
    case FRAG_KIND_BROADCAST:
        return "broadcast";
    case FRAG_KIND_ACK:
        return "acknowledgement";
    case FRAG_KIND_ASK:
        return "request for room";
    default:
        return "handshake";
    }
}

sim_sniffed sim_sniff(const sim_world *world, const sim_datagram *datagram) {
    mesh_datagram outer;
    if (mesh_datagram_open(&outer, datagram->bytes, datagram->size, world->link_key) !=
        MESH_DATAGRAM_OK) {
        return (sim_sniffed){.kind = "foreign datagram"};
    }
    sim_sniffed sniffed = {
        .kind = "route", .source = outer.header.source, .destination = outer.header.destination};
    frag_datagram inner;
    if (outer.header.kind == MESH_KIND_DATA && frag_wire_parse(&inner, outer.payload, outer.size)) {
        sniffed.kind = name_of(inner.kind);
        sniffed.is_acknowledgement = inner.kind == FRAG_KIND_ACK;
        sniffed.is_fragment = inner.kind == FRAG_KIND_DATA;
    }
    return sniffed;
}

sim_board *sim_board_at(sim_world *world, frag_address address) {
    for (uint32_t number = 0; number <= world->guardians; number++) {
        if (address != 0 && world->boards[number].address == address) {
            return &world->boards[number];
        }
    }
    return NULL;
}

typedef struct {
    char text[16];
} label;

static label label_of(sim_world *world, frag_address address) {
    const sim_board *board = sim_board_at(world, address);
    if (board == NULL) {
        return address == MESH_TALLIER    ? (label){"tallier"}
               : address == FRAG_EVERYONE ? (label){"all"}
                                          : (label){"-"};
    }
    label number;
    snprintf(number.text, sizeof number.text, "%u", board->number);
    return number;
}

void sim_trace_datagram(const sim_board *sender, const sim_datagram *datagram) {
    sim_world *world = sender->world;
    if (world->trace != NULL) {
        sim_sniffed sniffed = sim_sniff(world, datagram);
        label source = label_of(world, sniffed.source);
        label destination = label_of(world, sniffed.destination);
        sim_trace(world, "radio %u > %u: %s from %s to %s, %zu bytes", sender->number,
                  datagram->receiver->number, sniffed.kind, source.text, destination.text,
                  datagram->size);
    }
}
