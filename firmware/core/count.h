/* The one decryption of an election. */
#ifndef BM_COUNT_H
#define BM_COUNT_H

#include "node_state.h"

bm_outcome bm_handle_lock(bm_node *node);
bm_outcome bm_handle_decrypt(bm_node *node);

/* Takes the lowest dealer out of the job's set, and gives this board's secret for that dealer: its
 * own key, or the dealer's backup. The caller wipes it. */
uint32_t bm_job_take_dealer(bm_node *node, uint8_t secret[BM_SCALAR_SIZE]);

#endif
