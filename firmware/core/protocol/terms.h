/* What a charter and a panel have in common. */
#ifndef BM_TERMS_H
#define BM_TERMS_H

#include "crypto/primitives.h"
#include "frag.h"
#include "outcome.h"

#define BM_MAX_GUARDIANS 16

typedef struct {
    const char *title;
    pb_Suite suite;
    pb_Policy policy;
    uint32_t quorum;
    const pb_Member *roster;
    uint32_t roster_count;
    const uint8_t *tallier_key;
    const uint8_t *registrar_key;
    size_t registrar_key_size;
    uint32_t fewest_ballots;
    uint32_t most_challenged;
} bm_terms;

/* Points into a pb_Charter or a pb_Panel. */
#define BM_TERMS_OF(source)                                                                        \
    {(source)->title,                                                                              \
     (source)->suite,                                                                              \
     (source)->policy,                                                                             \
     (source)->quorum,                                                                             \
     (source)->roster,                                                                             \
     (source)->roster_count,                                                                       \
     (source)->tallier_key,                                                                        \
     (source)->registrar_key.bytes,                                                                \
     (source)->registrar_key.size,                                                                 \
     (source)->fewest_ballots,                                                                     \
     (source)->most_challenged}

void bm_terms_hash(bm_hash *hash, const bm_terms *terms);

/* Only a poll's guardians have numbers on a panel. */
bm_outcome bm_terms_check(const bm_terms *terms, bool of_poll);

/* 0 if the key is not on the roster. */
uint32_t bm_roster_number(const pb_Member *roster, size_t count,
                          const uint8_t key[BM_IDENTITY_KEY_SIZE]);

/* A guardian's address follows from its identity key, so a roster needs no directory. */
frag_address bm_address_of(const uint8_t key[BM_IDENTITY_KEY_SIZE]);

#endif
