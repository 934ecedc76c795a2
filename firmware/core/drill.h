/* Proves, without decrypting anything, that the board still has its key and its backups. */
#ifndef BM_DRILL_H
#define BM_DRILL_H

#include "node_state.h"

bm_outcome bm_handle_drill(bm_node *node);

#endif
