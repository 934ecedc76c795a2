/* Lets an officer see how real boards cope with loss. Any member of the mesh may ask, so the loss
 * is capped, runs out, and is not stored. */
#ifndef BM_REHEARSAL_H
#define BM_REHEARSAL_H

#include "node_state.h"

bm_outcome bm_handle_rehearse(bm_node *node);

/* Ends a rehearsal that has run its time. Returns how long it may rest. */
uint32_t bm_rehearsal_work(bm_node *node);

#endif
