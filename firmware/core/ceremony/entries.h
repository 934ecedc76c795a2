/* The journal's entries as ceremony messages: which are taken in, and what they hash to. */
#ifndef BM_ENTRIES_H
#define BM_ENTRIES_H

#include "crypto/suite.h"
#include "protocol/outcome.h"
#include "storage/journal.h"

typedef struct bm_ceremony bm_ceremony;

/* Sets of positions are bit masks. */
static inline uint64_t bm_position_bit(uint32_t position) {
    return UINT64_C(1) << position;
}

static inline uint32_t bm_backup_position(uint32_t recipient) {
    return BM_ENTRY_BACKUPS + recipient - 1;
}

/* Takes in the message being handled, if it is a peer's signed entry that this board lacks. */
bm_outcome bm_handle_entry(bm_ceremony *ceremony);

/* Signs the draft and stores it as this board's entry; only then may it be published. */
bool bm_entry_write(bm_ceremony *ceremony);

/* NULL if it cannot be read. Good until the next entry is read or message handled. */
const pb_Message *bm_entry_read(bm_ceremony *ceremony, uint32_t author, uint32_t position);

bool bm_entry_is_mine(const bm_ceremony *ceremony, uint32_t position);

/* Which of these positions the journal lacks for `author`. */
uint64_t bm_entries_missing(const bm_ceremony *ceremony, uint32_t author, uint64_t positions);

/* The guardians for whom it lacks any of them. */
uint32_t bm_entries_missing_from(const bm_ceremony *ceremony, uint64_t positions);

/* The first guardian whose complaint is in the journal, or 0. */
uint32_t bm_entries_accuser(const bm_ceremony *ceremony);

/* Reads the guardians' commitments out of their Coefficient entries. */
bm_commitments bm_entries_commitments(bm_ceremony *ceremony);

bool bm_announcement_digest(bm_ceremony *ceremony, uint8_t out[BM_DIGEST_SIZE], uint32_t author);
bool bm_transcript_digest(bm_ceremony *ceremony, uint8_t out[BM_DIGEST_SIZE]);
void bm_evidence_digest(bm_ceremony *ceremony, uint8_t out[BM_DIGEST_SIZE], uint32_t accused);
void bm_key_fingerprint(const bm_ceremony *ceremony, uint8_t out[BM_DIGEST_SIZE],
                        const pb_Confirm *confirm);

#endif
