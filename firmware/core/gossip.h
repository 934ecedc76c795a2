/* Gets the ceremony's entries to everyone. Each is flooded once; whoever missed it asks its author,
 * and then the others in turn, so that an entry which one honest board has cannot be withheld. */
#ifndef BM_GOSSIP_H
#define BM_GOSSIP_H

#include "node_state.h"

bm_outcome bm_handle_want(bm_node *node);

/* Sends and asks for whatever is due. Returns how long it may rest. */
uint32_t bm_gossip_work(bm_node *node);

#endif
