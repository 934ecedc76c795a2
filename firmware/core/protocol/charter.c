#include "charter.h"

#include "bytes.h"
#include "crypto/suite.h"
#include "mesh_station.h"

_Static_assert(pb_arraysize(pb_Charter, roster) == BM_MAX_GUARDIANS, "the schema's cap");

static void hash_sized(bm_hash *hash, const void *bytes, size_t size) {
    bm_hash_number(hash, (uint32_t)size);
    bm_hash_bytes(hash, bytes, size);
}

/* Field by field, since a protobuf message has more than one encoding. */
void bm_charter_digest(uint8_t out[BM_DIGEST_SIZE], const pb_Charter *charter) {
    bm_hash hash;
    bm_hash_begin(&hash, "charter");
    bm_hash_bytes(&hash, charter->election_id, sizeof charter->election_id);
    bm_hash_number(&hash, charter->attempt);
    hash_sized(&hash, charter->title, strlen(charter->title));
    bm_hash_number(&hash, charter->suite);
    bm_hash_number(&hash, charter->policy);
    bm_hash_number(&hash, charter->quorum);
    bm_hash_number(&hash, charter->roster_count);
    for (size_t i = 0; i < charter->roster_count; i++) {
        const pb_Member *member = &charter->roster[i];
        bm_hash_number(&hash, member->number);
        bm_hash_bytes(&hash, member->identity_key, sizeof member->identity_key);
        hash_sized(&hash, member->name, strlen(member->name));
    }
    bm_hash_bytes(&hash, charter->tallier_key, sizeof charter->tallier_key);
    hash_sized(&hash, charter->registrar_key.bytes, charter->registrar_key.size);
    bm_hash_number(&hash, charter->fewest_ballots);
    bm_hash_number(&hash, charter->most_challenged);
    bm_hash_bytes(&hash, charter->manifest_digest, sizeof charter->manifest_digest);
    bm_hash_bytes(&hash, charter->manifest_hash, sizeof charter->manifest_hash);
    bm_hash_end(&hash, out);
}

static bm_outcome check_roster(const pb_Charter *charter) {
    frag_address addresses[BM_MAX_GUARDIANS];
    for (uint32_t i = 0; i < charter->roster_count; i++) {
        /* The backup for a guardian numbered 0 would be the dealer's secret key. */
        if (charter->roster[i].number != i + 1) {
            return bm_refuse(pb_REASON_BAD_CHARTER, "the guardians are not numbered 1, 2, 3...");
        }
        addresses[i] = bm_address_of(charter->roster[i].identity_key);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (addresses[earlier] == addresses[i]) {
                return bm_refuse(pb_REASON_BAD_CHARTER, "one board is on the roster twice");
            }
        }
    }
    return BM_ACCEPTED;
}

bm_outcome bm_charter_check(const pb_Charter *charter) {
    if (!bm_suite_known(charter->suite)) {
        return bm_refuse(pb_REASON_BAD_CHARTER, "this firmware does not have the charter's suite");
    }
    if (charter->policy != pb_POLICY_AUDITED && charter->policy != pb_POLICY_BUTTON) {
        return bm_refuse(pb_REASON_BAD_CHARTER, "this firmware does not know the approval policy");
    }
    if (charter->quorum < 1 || charter->quorum > charter->roster_count) {
        return bm_refuse(pb_REASON_BAD_CHARTER, "the quorum is zero or exceeds the roster");
    }
    if (charter->registrar_key.size != 0 && charter->registrar_key.size != BM_IDENTITY_KEY_SIZE) {
        return bm_refuse(pb_REASON_BAD_CHARTER, "the registrar's key has the wrong length");
    }
    return check_roster(charter);
}

bool bm_charter_same_election(const pb_Charter *a, const pb_Charter *b) {
    return memcmp(a->election_id, b->election_id, sizeof a->election_id) == 0 &&
           memcmp(a->tallier_key, b->tallier_key, sizeof a->tallier_key) == 0;
}

uint32_t bm_charter_number(const pb_Charter *charter, const uint8_t key[BM_IDENTITY_KEY_SIZE]) {
    for (uint32_t i = 0; i < charter->roster_count; i++) {
        if (memcmp(charter->roster[i].identity_key, key, BM_IDENTITY_KEY_SIZE) == 0) {
            return i + 1;
        }
    }
    return 0;
}

frag_address bm_address_of(const uint8_t key[BM_IDENTITY_KEY_SIZE]) {
    uint8_t digest[BM_DIGEST_SIZE];
    bm_hash_of(digest, "address", key, BM_IDENTITY_KEY_SIZE);
    return MESH_FIRST_BOARD + bm_read_u32(digest) % (FRAG_EVERYONE - MESH_FIRST_BOARD);
}
