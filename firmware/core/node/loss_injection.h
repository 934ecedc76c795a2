/* Lets an officer see how real boards cope with loss. Any member of the mesh may ask, so the loss
 * is capped, runs out, and is not stored. */
#ifndef BM_LOSS_INJECTION_H
#define BM_LOSS_INJECTION_H

#include "protocol/outcome.h"

typedef struct bm_node bm_node;

bm_outcome bm_handle_rehearse(bm_node *node);

/* Ends the loss once its time is up. Returns how long it may idle. */
uint32_t bm_loss_injection_work(bm_node *node);

#endif
