#include "rounds.h"

#include "bytes.h"
#include "ceremony_state.h"
#include "entries.h"
#include "runtime/outbox.h"
#include "runtime/runtime.h"

#define WORKED ((bm_step){.kind = BM_STEP_WORKED})
#define WAITING ((bm_step){.kind = BM_STEP_WAITING})
#define ROUND_OVER ((bm_step){.kind = BM_STEP_ROUND_OVER})
#define STUCK ((bm_step){.kind = BM_STEP_STUCK})

static bm_step worked_if(bool done) {
    return done ? WORKED : STUCK;
}

static bm_step accuse(uint32_t accused, pb_Fault fault) {
    return (bm_step){BM_STEP_FAULT, accused, fault};
}

uint64_t bm_round_needs(const bm_ceremony *ceremony) {
    switch (ceremony->progress.round) {
    case pb_ROUND_COMMIT:
        return bm_position_bit(BM_ENTRY_COMMIT);
    case pb_ROUND_ANNOUNCE:
        return (bm_position_bit(bm_charter(ceremony->runtime)->quorum) - 1)
               << BM_ENTRY_COEFFICIENTS;
    case pb_ROUND_ECHO:
        return bm_position_bit(BM_ENTRY_ECHO);
    case pb_ROUND_DEAL:
        return bm_position_bit(bm_backup_position(bm_election(ceremony->runtime)->number));
    case pb_ROUND_CONFIRM:
        return bm_position_bit(BM_ENTRY_CONFIRM);
    default:
        return 0;
    }
}

static bool all_heard(const bm_ceremony *ceremony) {
    return bm_entries_missing_from(ceremony, bm_round_needs(ceremony)) == 0;
}

/* ---- Commit: fix this board's announcement before it can see any other. */

static bm_step make_coefficient(bm_ceremony *ceremony, uint32_t index) {
    bm_runtime *runtime = ceremony->runtime;
    pb_Coefficient *coefficient = &bm_draft(runtime, pb_Message_coefficient_tag)->body.coefficient;
    coefficient->index = index;
    coefficient->commitment.size = (pb_size_t)bm_element_size(&runtime->crypto);

    uint8_t secret[BM_SCALAR_SIZE];
    bm_proof proof;
    bm_binding binding = bm_bind(runtime, bm_election(runtime)->number, index);
    bm_coefficient(&runtime->crypto, secret, bm_election(runtime)->seed, index);
    bm_verdict verdict = bm_coefficient_prove(&runtime->crypto, coefficient->commitment.bytes,
                                              &proof, secret, &binding);
    bm_wipe(secret, sizeof secret);
    if (verdict != BM_GOOD) {
        return STUCK;
    }
    coefficient->has_proof = true;
    coefficient->proof = bm_proof_to_wire(&proof);
    return worked_if(bm_entry_write(ceremony));
}

static bm_step commit_round(bm_ceremony *ceremony) {
    bm_runtime *runtime = ceremony->runtime;
    for (uint32_t index = 0; index < bm_charter(runtime)->quorum; index++) {
        if (!bm_entry_is_mine(ceremony, BM_ENTRY_COEFFICIENTS + index)) {
            return make_coefficient(ceremony, index);
        }
    }
    if (!bm_entry_is_mine(ceremony, BM_ENTRY_COMMIT)) {
        pb_Commit *commit = &bm_draft(runtime, pb_Message_commit_tag)->body.commit;
        return worked_if(bm_announcement_digest(ceremony, commit->announcement_digest,
                                                bm_election(runtime)->number) &&
                         bm_entry_write(ceremony));
    }
    return all_heard(ceremony) ? ROUND_OVER : WAITING;
}

/* ---- Announce: check every proof, and that each announcement is the one committed to. */

static bm_step check_coefficient(bm_ceremony *ceremony, uint32_t author, uint32_t index) {
    bm_runtime *runtime = ceremony->runtime;
    const pb_Message *entry = bm_entry_read(ceremony, author, BM_ENTRY_COEFFICIENTS + index);
    if (entry == NULL) {
        return STUCK;
    }
    const pb_Coefficient *coefficient = &entry->body.coefficient;
    if (coefficient->commitment.size != bm_element_size(&runtime->crypto)) {
        return accuse(author, pb_FAULT_MALFORMED);
    }
    bm_proof proof = bm_proof_from_wire(&coefficient->proof);
    bm_binding binding = bm_bind(runtime, author, index);
    switch (
        bm_coefficient_check(&runtime->crypto, coefficient->commitment.bytes, &proof, &binding)) {
    case BM_GOOD:
        ceremony->progress.coefficients_checked[author - 1]++;
        return WORKED;
    case BM_OUTSIDE_GROUP:
        return accuse(author, pb_FAULT_OUTSIDE_GROUP);
    case BM_WRONG:
        return accuse(author, pb_FAULT_BAD_PROOF);
    default:
        return STUCK;
    }
}

static bm_step check_announcement(bm_ceremony *ceremony, uint32_t author) {
    uint8_t digest[BM_DIGEST_SIZE];
    const pb_Message *entry = bm_announcement_digest(ceremony, digest, author)
                                  ? bm_entry_read(ceremony, author, BM_ENTRY_COMMIT)
                                  : NULL;
    if (entry == NULL) {
        return STUCK;
    }
    if (!bm_same_digest(digest, entry->body.commit.announcement_digest)) {
        return accuse(author, pb_FAULT_BROKEN_COMMIT);
    }
    ceremony->progress.announcements_checked |= bm_guardian_bit(author);
    return WORKED;
}

/* ElectionGuard's Schnorr proofs name no guardian, so a key and its proof can be copied. */
static bm_step check_keys_differ(bm_ceremony *ceremony) {
    uint8_t keys[BM_MAX_GUARDIANS][BM_DIGEST_SIZE];
    for (uint32_t author = 1; author <= bm_charter(ceremony->runtime)->roster_count; author++) {
        const pb_Message *entry = bm_entry_read(ceremony, author, BM_ENTRY_COEFFICIENTS);
        if (entry == NULL) {
            return STUCK;
        }
        const pb_Coefficient_commitment_t *key = &entry->body.coefficient.commitment;
        bm_hash_of(keys[author - 1], "public key", key->bytes, key->size);
        for (uint32_t earlier = 1; earlier < author; earlier++) {
            if (bm_same_digest(keys[earlier - 1], keys[author - 1])) {
                return accuse(author == bm_election(ceremony->runtime)->number ? earlier : author,
                              pb_FAULT_COPIED_KEY);
            }
        }
    }
    return bm_transcript_digest(ceremony, ceremony->progress.transcript) ? ROUND_OVER : STUCK;
}

static bm_step announce_round(bm_ceremony *ceremony) {
    const pb_Charter *charter = bm_charter(ceremony->runtime);
    for (uint32_t author = 1; author <= charter->roster_count; author++) {
        uint32_t next = ceremony->progress.coefficients_checked[author - 1];
        if (ceremony->progress.announcements_checked & bm_guardian_bit(author)) {
            continue;
        }
        if (next == charter->quorum || author == bm_election(ceremony->runtime)->number) {
            return check_announcement(ceremony, author);
        }
        if (bm_journal_has(&ceremony->journal, author, BM_ENTRY_COEFFICIENTS + next)) {
            return check_coefficient(ceremony, author, next);
        }
    }
    return ceremony->progress.announcements_checked == bm_all_guardians(charter)
               ? check_keys_differ(ceremony)
               : WAITING;
}

/* ---- Echo: no backup is dealt until everyone has seen the same announcements. */

static bm_step echo_round(bm_ceremony *ceremony) {
    if (!bm_entry_is_mine(ceremony, BM_ENTRY_ECHO)) {
        pb_Echo *echo = &bm_draft(ceremony->runtime, pb_Message_echo_tag)->body.echo;
        memcpy(echo->transcript, ceremony->progress.transcript, sizeof echo->transcript);
        return worked_if(bm_entry_write(ceremony));
    }
    if (!all_heard(ceremony)) {
        return WAITING;
    }
    for (uint32_t author = 1; author <= bm_charter(ceremony->runtime)->roster_count; author++) {
        const pb_Message *entry = bm_entry_read(ceremony, author, BM_ENTRY_ECHO);
        if (entry == NULL) {
            return STUCK;
        }
        if (!bm_same_digest(entry->body.echo.transcript, ceremony->progress.transcript)) {
            return accuse(author, pb_FAULT_ECHO_DIFFERS);
        }
    }
    return ROUND_OVER;
}

/* ---- Deal: give each peer its backup of this board's key, and check those received. */

static bm_step deal_backup(bm_ceremony *ceremony, uint32_t recipient) {
    bm_runtime *runtime = ceremony->runtime;
    const pb_StoredElection *election = bm_election(runtime);
    uint8_t recipient_key[BM_ELEMENT_MAX_SIZE];
    bm_commitments commitments = bm_entries_commitments(ceremony);
    if (!commitments.read(commitments.context, recipient_key, recipient, 0)) {
        return STUCK;
    }
    pb_Message *draft = bm_draft(runtime, pb_Message_backup_tag);
    pb_Backup *backup = &draft->body.backup;
    draft->recipient = recipient;
    backup->pad.size = (pb_size_t)bm_element_size(&runtime->crypto);

    uint8_t value[BM_SCALAR_SIZE];
    bm_binding binding = bm_bind(runtime, election->number, recipient);
    bm_polynomial_at(&runtime->crypto, value, election->seed, election->charter.quorum, recipient);
    bm_verdict verdict = bm_backup_seal(&runtime->crypto, backup->pad.bytes, backup->sealed, value,
                                        recipient_key, &binding);
    bm_wipe(value, sizeof value);
    return worked_if(verdict == BM_GOOD && bm_entry_write(ceremony));
}

static bm_step open_backup(bm_ceremony *ceremony, uint32_t dealer) {
    bm_runtime *runtime = ceremony->runtime;
    const pb_StoredElection *election = bm_election(runtime);
    const pb_Message *entry = bm_entry_read(ceremony, dealer, bm_backup_position(election->number));
    if (entry == NULL) {
        return STUCK;
    }
    /* Copied, because reading the dealer's commitments overwrites the entry. */
    const pb_Backup backup = entry->body.backup;
    if (backup.pad.size != bm_element_size(&runtime->crypto)) {
        return accuse(dealer, pb_FAULT_MALFORMED);
    }
    uint8_t secret_key[BM_SCALAR_SIZE];
    bm_commitments commitments = bm_entries_commitments(ceremony);
    bm_binding binding = bm_bind(runtime, dealer, election->number);
    bm_coefficient(&runtime->crypto, secret_key, election->seed, 0);
    bm_verdict verdict =
        bm_backup_open(&runtime->crypto, ceremony->progress.backups[dealer - 1], backup.pad.bytes,
                       backup.sealed, secret_key, election->charter.quorum, &commitments, &binding);
    bm_wipe(secret_key, sizeof secret_key);
    switch (verdict) {
    case BM_GOOD:
        ceremony->progress.backups_opened |= bm_guardian_bit(dealer);
        return WORKED;
    case BM_OUTSIDE_GROUP:
        return accuse(dealer, pb_FAULT_OUTSIDE_GROUP);
    case BM_WRONG:
        return accuse(dealer, pb_FAULT_BAD_BACKUP);
    default:
        return STUCK;
    }
}

static bm_step deal_round(bm_ceremony *ceremony) {
    const pb_Charter *charter = bm_charter(ceremony->runtime);
    uint32_t me = bm_election(ceremony->runtime)->number;
    for (uint32_t peer = 1; peer <= charter->roster_count; peer++) {
        if (peer != me && !bm_entry_is_mine(ceremony, bm_backup_position(peer))) {
            return deal_backup(ceremony, peer);
        }
    }
    uint32_t unopened =
        bm_all_guardians(charter) & ~bm_guardian_bit(me) & ~ceremony->progress.backups_opened;
    for (uint32_t peer = 1; peer <= charter->roster_count; peer++) {
        if ((unopened & bm_guardian_bit(peer)) &&
            bm_journal_has(&ceremony->journal, peer, bm_backup_position(me))) {
            return open_backup(ceremony, peer);
        }
    }
    return unopened == 0 ? ROUND_OVER : WAITING;
}

/* ---- Confirm: store all that a count needs, and only then sign. */

static bool store_confirmed(bm_ceremony *ceremony, const pb_Confirm *confirm) {
    bm_runtime *runtime = ceremony->runtime;
    uint8_t fingerprint[BM_DIGEST_SIZE];
    bm_key_fingerprint(ceremony, fingerprint, confirm);
    if (bm_key_is(runtime, BM_KEY_CONFIRMED)) {
        return bm_same_digest(fingerprint, bm_election(runtime)->key_fingerprint) &&
               bm_key_store_repair(&runtime->store);
    }
    pb_StoredElection next = *bm_election(runtime);
    if (!bm_key_apply(&next, BM_KEY_ON_CONFIRM)) {
        bm_wipe(&next, sizeof next);
        return false;
    }
    next.backups.size = (pb_size_t)(next.charter.roster_count * BM_SCALAR_SIZE);
    memcpy(next.backups.bytes, ceremony->progress.backups, next.backups.size);
    memcpy(next.extended_hash, confirm->extended_hash, sizeof next.extended_hash);
    memcpy(next.key_fingerprint, fingerprint, sizeof next.key_fingerprint);
    return bm_key_store_update(&runtime->store, &next);
}

static bm_step make_confirm(bm_ceremony *ceremony) {
    bm_runtime *runtime = ceremony->runtime;
    const pb_Charter *charter = bm_charter(runtime);
    pb_Confirm *confirm = &bm_draft(runtime, pb_Message_confirm_tag)->body.confirm;
    memcpy(confirm->transcript, ceremony->progress.transcript, sizeof confirm->transcript);
    confirm->joint_key.size = (pb_size_t)bm_element_size(&runtime->crypto);
    bm_commitments commitments = bm_entries_commitments(ceremony);
    bm_verdict verdict = bm_election_key(&runtime->crypto, confirm->joint_key.bytes,
                                         confirm->extended_hash, charter->roster_count,
                                         charter->quorum, charter->manifest_hash, &commitments);
    return worked_if(verdict == BM_GOOD && store_confirmed(ceremony, confirm) &&
                     bm_entry_write(ceremony));
}

static bm_step confirm_round(bm_ceremony *ceremony) {
    if (!bm_entry_is_mine(ceremony, BM_ENTRY_CONFIRM)) {
        return make_confirm(ceremony);
    }
    if (!all_heard(ceremony)) {
        return WAITING;
    }
    return bm_store_key_event(ceremony->runtime, BM_KEY_ON_ALL_CONFIRMED) ? ROUND_OVER : STUCK;
}

bm_step bm_round_step(bm_ceremony *ceremony) {
    switch (ceremony->progress.round) {
    case pb_ROUND_COMMIT:
        return commit_round(ceremony);
    case pb_ROUND_ANNOUNCE:
        return announce_round(ceremony);
    case pb_ROUND_ECHO:
        return echo_round(ceremony);
    case pb_ROUND_DEAL:
        return deal_round(ceremony);
    case pb_ROUND_CONFIRM:
        return confirm_round(ceremony);
    default:
        return WAITING;
    }
}
