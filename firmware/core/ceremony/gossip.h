/* Gets the ceremony's entries to everyone. Each is flooded once; whoever missed it asks its author,
 * and then the others in turn, so that an entry which one honest board has cannot be withheld. */
#ifndef BM_GOSSIP_H
#define BM_GOSSIP_H

#include "protocol/outcome.h"

typedef struct bm_ceremony bm_ceremony;

bm_outcome bm_handle_want(bm_ceremony *ceremony);

/* Sends and asks for whatever is due. Returns how long it may idle. */
uint32_t bm_gossip_work(bm_ceremony *ceremony);

#endif
