/* One whole message into a node restored from any snapshot.
 *
 *     snapshot 1 | sample 1 | manner 1 | bytes
 *
 * The bytes change a sound message, and the result is signed as the manner says: so the fuzzer gets
 * past every signature, as a cheating guardian or tallier would. With no such sample, the bytes are
 * the whole envelope. */
#include <pb_decode.h>
#include <pb_encode.h>
#include <stdlib.h>

#include "bytes.h"
#include "protocol/request.h"
#include "snapshots.h"

enum {
    FROM_USB = 1 << 0,
    FROM_GUARDIAN = 1 << 1,
    SIGNED_BY_GUARDIAN = 1 << 2,
    UNSIGNED = 1 << 3,
    THEN_BUTTON = 1 << 4,
    /* The bytes are appended, which in protobuf overrides fields. Otherwise they are patches. */
    APPENDED = 1 << 5,
};

#define HEADER_SIZE 3

static snapshots all;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static void append(pb_Envelope_message_t *message, const uint8_t *bytes, size_t size) {
    size_t room = sizeof message->bytes - message->size;
    size = size < room ? size : room;
    memcpy(message->bytes + message->size, bytes, size);
    message->size = (pb_size_t)(message->size + size);
}

/* A patch is an offset into the decoded message (2) and a new byte for that place (1). */
static void patch(pb_Message *message, const uint8_t *bytes, size_t size) {
    for (; size >= 3; bytes += 3, size -= 3) {
        ((uint8_t *)message)[(size_t)(bytes[0] << 8 | bytes[1]) % sizeof *message] = bytes[2];
    }
}

/* An offer is read no further unless it names its own charter's digest. */
static void name_offered_charter(pb_Envelope_message_t *message) {
    pb_Message decoded;
    pb_istream_t stream = pb_istream_from_buffer(message->bytes, message->size);
    if (pb_decode(&stream, pb_Message_fields, &decoded) &&
        decoded.which_body == pb_Message_offer_tag) {
        uint8_t field[2 + BM_DIGEST_SIZE] = {pb_Message_charter_tag << 3 | PB_WT_STRING,
                                             BM_DIGEST_SIZE};
        bm_charter_digest(field + 2, &decoded.body.offer);
        append(message, field, sizeof field);
    }
}

static size_t forge(uint8_t out[MESH_MAX_MESSAGE], const pb_Message *sample, uint8_t manner,
                    const uint8_t *bytes, size_t size) {
    pb_Envelope envelope = {.signature.size = manner & UNSIGNED ? 0 : BM_SIGNATURE_SIZE};
    pb_Envelope_message_t *message = &envelope.message;
    pb_ostream_t inner = pb_ostream_from_buffer(message->bytes, sizeof message->bytes);
    pb_Message patched = *sample;
    patch(&patched, bytes, manner & APPENDED ? 0 : size);
    /* If it no longer encodes, the node gets as much as does. */
    pb_encode(&inner, pb_Message_fields, &patched);
    message->size = (pb_size_t)inner.bytes_written;
    append(message, bytes, manner & APPENDED ? size : 0);
    name_offered_charter(message);

    uint8_t digest[BM_DIGEST_SIZE];
    bm_signer signer =
        manner & SIGNED_BY_GUARDIAN ? pair_signer(&all.both.second) : pair_tallier(&all.both);
    bm_hash_of(digest, "message", message->bytes, message->size);
    require(bm_sign(envelope.signature.bytes, signer.seed, signer.key, digest));
    pb_ostream_t outer = pb_ostream_from_buffer(out, MESH_MAX_MESSAGE);
    require(pb_encode(&outer, pb_Envelope_fields, &envelope));
    return outer.bytes_written;
}

static void check_what_the_mesh_cannot_change(const bm_key_store *old, const bm_key_store *new,
                                              bool pressed) {
    const pb_StoredElection *was = &old->election;
    const pb_StoredElection *is = &new->election;
    const pb_KeyStore *before = &old->contents;
    const pb_KeyStore *after = &new->contents;
    require(before->enrolment.role == after->enrolment.role);
    require(bm_same_digest(before->enrolment.mesh_secret, after->enrolment.mesh_secret));
    require(bm_same_digest(before->identity_seed, after->identity_seed));
    if (!pressed || was->stage >= pb_STAGE_LIVE) {
        require(bm_same_digest(was->seed, is->seed) && is->stage >= was->stage);
    }
    require(pressed || was->has_approved == is->has_approved);
    require(!was->has_locked || bm_request_same(&was->locked, &is->locked));
    /* The samples hold a quorum's approval of one request only. */
    require(!is->has_locked || is->locked.ciphertexts == 1);
}

static void check_node(pair_board *board, bool was_damaged) {
    const bm_node *node = &board->node;
    pb_Stage stage = bm_election(&node->runtime)->stage;
    require(node->runtime.outbox.draft.which_body != pb_Message_shares_tag ||
            stage == pb_STAGE_LOCKED);
    require(node->runtime.outbox.draft.which_body != pb_Message_complaint_tag ||
            stage == pb_STAGE_VOID);
    bm_key_store reopened;
    bm_key_store_open(&reopened, &fake_port, &board->machine);
    require(reopened.election.stage == stage && (was_damaged || !reopened.damaged));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (all.snapshot_count == 0) {
        snapshots_prepare(&all);
    }
    if (size < HEADER_SIZE || size > HEADER_SIZE + MESH_MAX_MESSAGE) {
        return 0;
    }
    pair_board *board = snapshots_restore(&all, data[0] % all.snapshot_count);
    size_t sample = data[1] % (all.sample_count + 1);
    uint8_t manner = data[2];
    uint8_t bytes[MESH_MAX_MESSAGE];
    size -= HEADER_SIZE;
    if (sample < all.sample_count) {
        size = forge(bytes, &all.samples[sample], manner, data + HEADER_SIZE, size);
    } else {
        memcpy(bytes, data + HEADER_SIZE, size);
    }

    const bm_key_store before = board->node.runtime.store;
    frag_address from = manner & FROM_USB ? MESH_USB_HOST
                        : manner & FROM_GUARDIAN
                            ? all.both.second.node.runtime.store.contents.address
                            : MESH_TALLIER;
    pair_deliver(board, from, bytes, size);
    if (manner & THEN_BUTTON) {
        board->machine.button_down = true;
        bm_node_step(&board->node);
    }
    check_node(board, before.damaged);
    if (from != MESH_USB_HOST) {
        check_what_the_mesh_cannot_change(&before, &board->node.runtime.store,
                                          (manner & THEN_BUTTON) != 0);
    }
    return 0;
}
