#include "key_store.h"

#include <pb_decode.h>
#include <pb_encode.h>

#include "bytes.h"

/* A copy is: checksum of the rest, format version, generation, and a KeyStore message. */
#define FORMAT_VERSION 1
#define VERSION_AT BM_DIGEST_SIZE
#define GENERATION_AT (VERSION_AT + 4)
#define CONTENTS_AT (GENERATION_AT + 4)

_Static_assert(CONTENTS_AT + pb_KeyStore_size <= BM_KEY_COPY_MAX_SIZE, "a copy must fit");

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

static copy_state load(const bm_key_store *store, image *out, unsigned copy) {
    bm_load_result result =
        store->port->key_load(store->port_context, copy, out->bytes, sizeof out->bytes, &out->size);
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

static bool decode(pb_KeyStore *out, const image *copy) {
    pb_istream_t stream =
        pb_istream_from_buffer(copy->bytes + CONTENTS_AT, copy->size - CONTENTS_AT);
    return bm_read_u32(copy->bytes + VERSION_AT) == FORMAT_VERSION &&
           pb_decode(&stream, pb_KeyStore_fields, out);
}

static bool encode(image *out, const pb_KeyStore *contents, uint32_t generation) {
    pb_ostream_t stream =
        pb_ostream_from_buffer(out->bytes + CONTENTS_AT, sizeof out->bytes - CONTENTS_AT);
    if (!pb_encode(&stream, pb_KeyStore_fields, contents)) {
        return false;
    }
    out->size = CONTENTS_AT + stream.bytes_written;
    bm_write_u32(out->bytes + VERSION_AT, FORMAT_VERSION);
    bm_write_u32(out->bytes + GENERATION_AT, generation);
    checksum(out->bytes, out);
    return true;
}

/* Whether the stored copy is whole and has this checksum. It is left in `scratch`. */
static bool copy_matches(const bm_key_store *store, image *scratch, unsigned copy,
                         const uint8_t expected[BM_DIGEST_SIZE]) {
    return load(store, scratch, copy) == COPY_WHOLE && bm_same_digest(scratch->bytes, expected);
}

/* Reads the copy back, because worn flash can ignore a write and report success. */
static bool write_copy(const bm_key_store *store, image *written, unsigned copy) {
    uint8_t intended[BM_DIGEST_SIZE];
    memcpy(intended, written->bytes, sizeof intended);
    return store->port->key_save(store->port_context, copy, written->bytes, written->size) &&
           copy_matches(store, written, copy, intended);
}

static bool write_both(bm_key_store *store, const pb_KeyStore *contents) {
    image copy;
    bool written =
        encode(&copy, contents, ++store->generation) && write_copy(store, &copy, store->next_copy);
    if (written) {
        store->next_copy ^= 1;
        written = write_copy(store, &copy, store->next_copy);
    }
    bm_wipe(&copy, sizeof copy);
    store->failing = !written;
    return written;
}

/* A corrupt copy may be a new board's first write, cut short, or all that is left of a key. Only
 * the holder knows which, so it counts as damage until the holder wipes the board. */
static bool never_written(const copy_state states[BM_KEY_COPIES]) {
    return states[0] == COPY_ABSENT && states[1] == COPY_ABSENT;
}

static void read_newest(bm_key_store *store) {
    image copy;
    copy_state states[BM_KEY_COPIES];
    uint8_t checksums[BM_KEY_COPIES][BM_DIGEST_SIZE] = {{0}};
    for (unsigned i = 0; i < BM_KEY_COPIES; i++) {
        states[i] = load(store, &copy, i);
        if (states[i] != COPY_WHOLE) {
            continue;
        }
        memcpy(checksums[i], copy.bytes, BM_DIGEST_SIZE);
        if (generation_of(&copy) > store->generation) {
            store->generation = generation_of(&copy);
            store->next_copy = i ^ 1;
            store->damaged = !decode(&store->contents, &copy);
        }
    }
    bm_wipe(&copy, sizeof copy);
    if (store->generation == 0) {
        store->damaged = !never_written(states);
    }
    store->failing = !store->damaged && !bm_same_digest(checksums[0], checksums[1]);
}

void bm_key_store_open(bm_key_store *store, const bm_port *port, void *port_context) {
    *store = (bm_key_store){.port = port, .port_context = port_context};
    read_newest(store);
    if (store->damaged) {
        bm_wipe(&store->contents, sizeof store->contents);
    } else {
        bm_key_store_repair(store);
    }
}

bool bm_key_store_replace(bm_key_store *store, pb_KeyStore *next) {
    bool written = write_both(store, next);
    if (written) {
        store->contents = *next;
        store->damaged = false;
    }
    bm_wipe(next, sizeof *next);
    return written;
}

bool bm_key_store_repair(bm_key_store *store) {
    return !store->damaged && (!store->failing || write_both(store, &store->contents));
}

static void find_decay(bm_key_store *store) {
    image copy;
    uint8_t expected[BM_DIGEST_SIZE] = {0};
    if (encode(&copy, &store->contents, store->generation)) {
        memcpy(expected, copy.bytes, sizeof expected);
    }
    for (unsigned i = 0; i < BM_KEY_COPIES && !store->failing; i++) {
        if (!copy_matches(store, &copy, i, expected)) {
            store->next_copy = i;
            store->failing = true;
        }
    }
    bm_wipe(&copy, sizeof copy);
}

bool bm_key_store_scrub(bm_key_store *store) {
    find_decay(store);
    return bm_key_store_repair(store);
}
