/* Proves, without decrypting anything, that the board still has its key and its backups. */
#ifndef BM_DRILL_H
#define BM_DRILL_H

#include "job.h"
#include "protocol/outcome.h"

/* Starts the job, unless it refuses. */
bm_outcome bm_handle_drill(bm_job *job, bm_runtime *runtime);

#endif
