/* The challenges and election hashes of electionguard 1.4.0, as bm_group_operations wants them. */
#ifndef BM_ELECTIONGUARD_HASH_H
#define BM_ELECTIONGUARD_HASH_H

#include "group.h"

void bm_electionguard_coefficient_challenge(const bm_crypto *crypto, uint8_t *out,
                                            const uint8_t *commitment,
                                            const uint8_t *proof_commitment,
                                            const bm_binding *binding);
void bm_electionguard_share_challenge(const bm_crypto *crypto, uint8_t *out,
                                      const bm_share_transcript *transcript,
                                      const bm_binding *binding);
bool bm_electionguard_extended_hash(bm_crypto *crypto, uint8_t *out, uint32_t guardians,
                                    uint32_t quorum, const uint8_t *manifest_hash,
                                    const bm_commitments *commitments);

#endif
