/* One message, kept in two checksummed copies.
 *
 * A change counts only once both copies hold it. So a power cut leaves the old state or the new,
 * and losing either copy later cannot undo something that the board has acted on. */
#ifndef BM_RECORD_H
#define BM_RECORD_H

#include <pb.h>

#include "port.h"

#define BM_RECORD_FORMAT 2

typedef struct {
    const bm_port *port;
    void *port_context;
    /* Below BM_KEY_RECORDS. */
    unsigned number;
    uint32_t generation;
    /* Written first, so that the only good copy is never the one at risk. */
    unsigned next_copy;
    /* The copies may differ. */
    bool failing;
} bm_record;

typedef enum {
    BM_RECORD_WHOLE,
    BM_RECORD_WHOLE_IN_FORMAT_1,
    BM_RECORD_NEVER_WRITTEN,
    BM_RECORD_DAMAGED,
} bm_record_state;

/* Decodes the newest whole copy, and writes nothing. `out` means nothing unless it is whole. */
bm_record_state bm_record_read(bm_record *record, const pb_msgdesc_t *type, void *out);

bool bm_record_write(bm_record *record, const pb_msgdesc_t *type, const void *contents);

/* Reads both copies back, and sets `failing` unless they hold `contents`. */
void bm_record_find_decay(bm_record *record, const pb_msgdesc_t *type, const void *contents);

/* True once neither copy holds anything. Writes only if one might. */
bool bm_record_erase(bm_record *record);

#endif
