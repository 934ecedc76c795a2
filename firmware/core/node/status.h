/* What a board tells people about itself: in a Status, and with its light. */
#ifndef BM_STATUS_H
#define BM_STATUS_H

#include "ballotmesh.pb.h"
#include "port.h"

typedef struct bm_node bm_node;

pb_Message *bm_draft_status(bm_node *node);

bm_light bm_status_light(const bm_node *node);

#endif
