/* The ceremony's signed entries, in flash: 16 guardians' commitments would not fit in RAM.
 *
 * Entries are appended to fixed cells and never changed. Each cell's check is keyed to one attempt,
 * so torn cells and those of earlier attempts are alike passed over. */
#ifndef BM_JOURNAL_H
#define BM_JOURNAL_H

#include "crypto/primitives.h"
#include "port.h"
#include "protocol/charter.h"

/* An entry's position among its author's. These numbers are on the wire, in Want. */
enum {
    BM_ENTRY_COMMIT,
    BM_ENTRY_COEFFICIENTS, /* plus the index */
    BM_ENTRY_ECHO = BM_ENTRY_COEFFICIENTS + BM_MAX_GUARDIANS,
    BM_ENTRY_BACKUPS, /* plus the recipient's number, less one */
    BM_ENTRY_CONFIRM = BM_ENTRY_BACKUPS + BM_MAX_GUARDIANS,
    BM_ENTRY_LIVE,
    BM_ENTRY_COMPLAINT,
    BM_ENTRY_POSITIONS,
};

#define BM_ENTRY_MAX_SIZE 1000

typedef struct {
    uint8_t bytes[BM_ENTRY_MAX_SIZE];
    size_t size;
} bm_entry;

typedef struct {
    const bm_port *port;
    void *port_context;
    uint8_t key[BM_DIGEST_SIZE];
    /* A cell's number plus one, or 0 for an entry that is not here. */
    uint16_t cells[BM_MAX_GUARDIANS][BM_ENTRY_POSITIONS];
    uint32_t next_cell;
    bool failing;
} bm_journal;

/* Finds the entries that were written under this seed; under a fresh seed there are none. */
void bm_journal_open(bm_journal *journal, const bm_port *port, void *port_context,
                     const uint8_t seed[BM_SEED_SIZE]);

/* In all three, `author` is 1..BM_MAX_GUARDIANS and `position` below BM_ENTRY_POSITIONS. */
bool bm_journal_has(const bm_journal *journal, uint32_t author, uint32_t position);
/* An entry that no longer reads back is forgotten, so that it is fetched or made again. */
bool bm_journal_read(bm_journal *journal, bm_entry *out, uint32_t author, uint32_t position);
bool bm_journal_append(bm_journal *journal, uint32_t author, uint32_t position,
                       const uint8_t *bytes, size_t size);

#endif
