#include "record.h"

#include <pb_decode.h>
#include <pb_encode.h>

#include "ballotmesh.pb.h"
#include "bytes.h"

/* A copy is: checksum of the rest, format version, generation, and the message. */
#define VERSION_AT BM_DIGEST_SIZE
#define GENERATION_AT (VERSION_AT + 4)
#define CONTENTS_AT (GENERATION_AT + 4)

_Static_assert(CONTENTS_AT + pb_KeyStore_size <= BM_KEY_COPY_MAX_SIZE, "a copy must fit");
_Static_assert(CONTENTS_AT + pb_StoredElection_size <= BM_KEY_COPY_MAX_SIZE, "a copy must fit");

typedef struct {
    uint8_t bytes[BM_KEY_COPY_MAX_SIZE];
    size_t size;
} image;

typedef enum {
    COPY_WHOLE,
    COPY_ABSENT,
    COPY_CORRUPT,
} copy_state;

static void checksum(uint8_t out[BM_DIGEST_SIZE], const image *copy) {
    bm_hash_of(out, "key store", copy->bytes + VERSION_AT, copy->size - VERSION_AT);
}

static uint32_t generation_of(const image *copy) {
    return bm_read_u32(copy->bytes + GENERATION_AT);
}

static unsigned place_of(const bm_record *record, unsigned copy) {
    return record->number * BM_KEY_COPIES + copy;
}

static copy_state load(const bm_record *record, image *out, unsigned copy) {
    bm_load_result result = record->port->key_load(record->port_context, place_of(record, copy),
                                                   out->bytes, sizeof out->bytes, &out->size);
    if (result != BM_LOAD_OK) {
        return result == BM_LOAD_ABSENT ? COPY_ABSENT : COPY_CORRUPT;
    }
    if (out->size < CONTENTS_AT) {
        return COPY_CORRUPT;
    }
    uint8_t expected[BM_DIGEST_SIZE];
    checksum(expected, out);
    return bm_same_digest(expected, out->bytes) ? COPY_WHOLE : COPY_CORRUPT;
}

static bm_record_state decode(void *out, const pb_msgdesc_t *type, const image *copy) {
    uint32_t format = bm_read_u32(copy->bytes + VERSION_AT);
    pb_istream_t stream =
        pb_istream_from_buffer(copy->bytes + CONTENTS_AT, copy->size - CONTENTS_AT);
    if (format < 1 || format > BM_RECORD_FORMAT || !pb_decode(&stream, type, out)) {
        return BM_RECORD_DAMAGED;
    }
    return format == 1 ? BM_RECORD_WHOLE_IN_FORMAT_1 : BM_RECORD_WHOLE;
}

/* An erased record has no `type`, and nothing after its generation. */
static bool encode(image *out, const pb_msgdesc_t *type, const void *contents,
                   uint32_t generation) {
    pb_ostream_t stream =
        pb_ostream_from_buffer(out->bytes + CONTENTS_AT, sizeof out->bytes - CONTENTS_AT);
    if (type != NULL && !pb_encode(&stream, type, contents)) {
        return false;
    }
    out->size = CONTENTS_AT + stream.bytes_written;
    bm_write_u32(out->bytes + VERSION_AT, BM_RECORD_FORMAT);
    bm_write_u32(out->bytes + GENERATION_AT, generation);
    checksum(out->bytes, out);
    return true;
}

/* Whether the stored copy is whole and has this checksum. It is left in `scratch`. */
static bool copy_matches(const bm_record *record, image *scratch, unsigned copy,
                         const uint8_t expected[BM_DIGEST_SIZE]) {
    return load(record, scratch, copy) == COPY_WHOLE && bm_same_digest(scratch->bytes, expected);
}

/* Reads the copy back, because worn flash can ignore a write and report success. */
static bool write_copy(const bm_record *record, image *written, unsigned copy) {
    uint8_t intended[BM_DIGEST_SIZE];
    memcpy(intended, written->bytes, sizeof intended);
    return record->port->key_save(record->port_context, place_of(record, copy), written->bytes,
                                  written->size) &&
           copy_matches(record, written, copy, intended);
}

bool bm_record_write(bm_record *record, const pb_msgdesc_t *type, const void *contents) {
    image copy;
    bool written = encode(&copy, type, contents, ++record->generation) &&
                   write_copy(record, &copy, record->next_copy);
    if (written) {
        record->next_copy ^= 1;
        written = write_copy(record, &copy, record->next_copy);
    }
    bm_wipe(&copy, sizeof copy);
    record->failing = !written;
    return written;
}

/* A corrupt copy may be a new board's first write, cut short, or all that is left of a key. Only
 * the holder knows which, so it counts as damage until the holder wipes the board. */
static bool never_written(const copy_state states[BM_KEY_COPIES]) {
    return states[0] == COPY_ABSENT && states[1] == COPY_ABSENT;
}

bm_record_state bm_record_read(bm_record *record, const pb_msgdesc_t *type, void *out) {
    image copy;
    copy_state states[BM_KEY_COPIES];
    uint8_t checksums[BM_KEY_COPIES][BM_DIGEST_SIZE] = {{0}};
    bm_record_state state = BM_RECORD_DAMAGED;
    record->generation = 0;
    for (unsigned i = 0; i < BM_KEY_COPIES; i++) {
        states[i] = load(record, &copy, i);
        if (states[i] != COPY_WHOLE) {
            continue;
        }
        memcpy(checksums[i], copy.bytes, BM_DIGEST_SIZE);
        if (generation_of(&copy) > record->generation) {
            record->generation = generation_of(&copy);
            record->next_copy = i ^ 1;
            state = decode(out, type, &copy);
        }
    }
    bm_wipe(&copy, sizeof copy);
    record->failing = state != BM_RECORD_DAMAGED && !bm_same_digest(checksums[0], checksums[1]);
    return never_written(states) ? BM_RECORD_NEVER_WRITTEN : state;
}

void bm_record_find_decay(bm_record *record, const pb_msgdesc_t *type, const void *contents) {
    image copy;
    uint8_t expected[BM_DIGEST_SIZE] = {0};
    if (encode(&copy, type, contents, record->generation)) {
        memcpy(expected, copy.bytes, sizeof expected);
    }
    for (unsigned i = 0; i < BM_KEY_COPIES && !record->failing; i++) {
        if (!copy_matches(record, &copy, i, expected)) {
            record->next_copy = i;
            record->failing = true;
        }
    }
    bm_wipe(&copy, sizeof copy);
}

static bool is_erased(const bm_record *record) {
    image copy;
    bool erased = true;
    for (unsigned i = 0; i < BM_KEY_COPIES; i++) {
        copy_state state = load(record, &copy, i);
        erased &= state == COPY_ABSENT || (state == COPY_WHOLE && copy.size == CONTENTS_AT);
    }
    bm_wipe(&copy, sizeof copy);
    return erased;
}

bool bm_record_erase(bm_record *record) {
    return is_erased(record) || bm_record_write(record, NULL, NULL);
}
