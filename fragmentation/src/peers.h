/* The table of peers. */
#ifndef FRAG_PEERS_H
#define FRAG_PEERS_H

#include "state.h"

frag_peer *frag_peers_find(const frag_endpoint *endpoint, frag_address address);

/* Finds or adds a peer, forgetting an idle one if it must. NULL if none is idle. */
frag_peer *frag_peers_claim(frag_endpoint *endpoint, frag_address address);

#endif
