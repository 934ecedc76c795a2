/* Who a board is and which mesh it belongs to. */
#ifndef BM_ENROLMENT_H
#define BM_ENROLMENT_H

#include "protocol/outcome.h"

typedef struct bm_node bm_node;

/* Takes up whatever enrolment the key store holds: at start-up, and after it changes. */
void bm_enrolment_resume(bm_node *node);

bm_outcome bm_handle_enroll(bm_node *node);

/* The first `size` bytes of a tagged hash of the mesh's secret. */
void bm_mesh_derive(const bm_node *node, uint8_t *out, size_t size, const char *purpose);

#endif
