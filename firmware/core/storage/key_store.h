/* What a board must never lose or roll back, kept in two checksummed copies.
 *
 * A change counts only once both copies hold it. So a power cut leaves the old state or the new,
 * and losing either copy later cannot undo something that the board has acted on. */
#ifndef BM_KEY_STORE_H
#define BM_KEY_STORE_H

#include "ballotmesh.pb.h"
#include "port.h"

typedef struct {
    const bm_port *port;
    void *port_context;
    pb_KeyStore contents;
    uint32_t generation;
    /* Written first, so that the only good copy is never the one at risk. */
    unsigned next_copy;
    /* The copies may differ: the last attempt to write them failed. */
    bool failing;
    /* Something was stored and cannot be read. `contents` is empty, and the copies untouched. */
    bool damaged;
} bm_key_store;

void bm_key_store_open(bm_key_store *store, const bm_port *port, void *port_context);

/* On success `next` becomes the contents. Either way it is wiped. */
bool bm_key_store_replace(bm_key_store *store, pb_KeyStore *next);

/* True if both copies hold the contents, writing them again if need be. */
bool bm_key_store_repair(bm_key_store *store);

/* The same, after reading both copies back to see whether they have decayed. */
bool bm_key_store_scrub(bm_key_store *store);

#endif
