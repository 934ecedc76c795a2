/* Decides which request a board will decrypt: its holder's approval, and the lock. */
#ifndef BM_APPROVAL_H
#define BM_APPROVAL_H

#include "protocol/outcome.h"

typedef struct bm_runtime bm_runtime;

/* `replace` is the holder's word to withdraw an approval of another request. */
bm_outcome bm_approval_check(const bm_runtime *runtime, const pb_Request *request, bool replace);
bm_outcome bm_lock_check(bm_runtime *runtime, const pb_Lock *lock);

/* Each for what has passed its check. A repeat writes nothing. */
bm_outcome bm_approval_store(bm_runtime *runtime, const pb_Request *request, bool replace);
bm_outcome bm_lock_store(bm_runtime *runtime, const pb_Request *request);

/* Signs the stored approval, for the sender of the message being handled. */
bm_outcome bm_approval_send(bm_runtime *runtime);

#endif
