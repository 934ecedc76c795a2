/* Looks inside datagrams, for the faults that choose their victims and for the trace. */
#ifndef SIM_SNIFFER_H
#define SIM_SNIFFER_H

#include "world_state.h"

typedef struct {
    const char *kind;
    frag_address source;
    frag_address destination;
    bool is_acknowledgement;
    /* A piece of a message to one peer. */
    bool is_fragment;
} sim_sniffed;

sim_sniffed sim_sniff(const sim_world *world, const sim_datagram *datagram);

/* NULL for the tallier, for everyone and for strangers. */
sim_board *sim_board_at(sim_world *world, frag_address address);

void sim_trace_datagram(const sim_board *sender, const sim_datagram *datagram);

#endif
