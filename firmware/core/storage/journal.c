#include "journal.h"

#include "bytes.h"

#define FORMAT_VERSION 1
#define CHECK_SIZE 16

typedef struct {
    uint8_t check[CHECK_SIZE];
    uint8_t version;
    uint8_t author;
    uint8_t position;
    uint8_t unused;
    uint8_t size[4];
    uint8_t bytes[BM_ENTRY_MAX_SIZE];
} cell;

#define CELL_SIZE ((uint32_t)sizeof(cell))
#define CELLS (BM_FLASH_SIZE / CELL_SIZE)

_Static_assert(BM_FLASH_SECTOR_SIZE % CELL_SIZE == 0, "no cell may straddle two sectors");

static void check_of(uint8_t out[BM_DIGEST_SIZE], const bm_journal *journal, const cell *entry) {
    const uint8_t *checked = (const uint8_t *)entry + CHECK_SIZE;
    bm_hash hash;
    bm_hash_begin(&hash, "journal cell");
    bm_hash_bytes(&hash, journal->key, sizeof journal->key);
    bm_hash_bytes(&hash, checked, offsetof(cell, bytes) - CHECK_SIZE + bm_read_u32(entry->size));
    bm_hash_end(&hash, out);
}

static bool read_raw(const bm_journal *journal, cell *out, uint32_t number) {
    return journal->port->flash_read(journal->port_context, number * CELL_SIZE, (uint8_t *)out,
                                     CELL_SIZE);
}

static bool read_checked(const bm_journal *journal, cell *out, uint32_t number) {
    if (!read_raw(journal, out, number) || out->version != FORMAT_VERSION || out->author < 1 ||
        out->author > BM_MAX_GUARDIANS || out->position >= BM_ENTRY_POSITIONS ||
        bm_read_u32(out->size) > BM_ENTRY_MAX_SIZE) {
        return false;
    }
    uint8_t expected[BM_DIGEST_SIZE];
    check_of(expected, journal, out);
    return memcmp(expected, out->check, CHECK_SIZE) == 0;
}

static bool is_erased(const bm_journal *journal, cell *scratch, uint32_t number) {
    if (!read_raw(journal, scratch, number)) {
        return false;
    }
    uint8_t ones = 0xFF;
    for (size_t i = 0; i < CELL_SIZE; i++) {
        ones &= ((const uint8_t *)scratch)[i];
    }
    return ones == 0xFF;
}

/* Sectors are erased as they are reached: nothing of this attempt lies past next_cell. */
static bool reach_erased_cell(bm_journal *journal, cell *scratch) {
    for (; journal->next_cell < CELLS; journal->next_cell++) {
        uint32_t offset = journal->next_cell * CELL_SIZE;
        if (offset % BM_FLASH_SECTOR_SIZE == 0) {
            return journal->port->flash_erase(journal->port_context, offset);
        }
        if (is_erased(journal, scratch, journal->next_cell)) {
            return true;
        }
    }
    return false;
}

static void index_cell(bm_journal *journal, const cell *entry, uint32_t number) {
    journal->cells[entry->author - 1][entry->position] = (uint16_t)(number + 1);
}

void bm_journal_open(bm_journal *journal, const bm_port *port, void *port_context,
                     const uint8_t seed[BM_SEED_SIZE]) {
    *journal = (bm_journal){.port = port, .port_context = port_context};
    bm_hash_of(journal->key, "journal", seed, BM_SEED_SIZE);
    for (uint32_t number = 0; number < CELLS; number++) {
        cell entry;
        if (read_checked(journal, &entry, number)) {
            index_cell(journal, &entry, number);
            journal->next_cell = number + 1;
        }
    }
}

bool bm_journal_has(const bm_journal *journal, uint32_t author, uint32_t position) {
    return journal->cells[author - 1][position] != 0;
}

bool bm_journal_read(bm_journal *journal, bm_entry *out, uint32_t author, uint32_t position) {
    uint16_t *slot = &journal->cells[author - 1][position];
    cell entry;
    if (*slot == 0 || !read_checked(journal, &entry, *slot - 1U) || entry.author != author ||
        entry.position != position) {
        *slot = 0;
        return false;
    }
    out->size = bm_read_u32(entry.size);
    memcpy(out->bytes, entry.bytes, out->size);
    return true;
}

bool bm_journal_append(bm_journal *journal, uint32_t author, uint32_t position,
                       const uint8_t *bytes, size_t size) {
    if (size > BM_ENTRY_MAX_SIZE) {
        return false;
    }
    cell entry;
    journal->failing = true;
    if (!reach_erased_cell(journal, &entry)) {
        return false;
    }
    memset(&entry, 0xFF, sizeof entry);
    entry.version = FORMAT_VERSION;
    entry.author = (uint8_t)author;
    entry.position = (uint8_t)position;
    bm_write_u32(entry.size, (uint32_t)size);
    memcpy(entry.bytes, bytes, size);
    uint8_t check[BM_DIGEST_SIZE];
    check_of(check, journal, &entry);
    memcpy(entry.check, check, CHECK_SIZE);

    /* Worn flash can ignore a write, and leave a sound but older entry in the cell. */
    uint32_t number = journal->next_cell++;
    if (!journal->port->flash_write(journal->port_context, number * CELL_SIZE,
                                    (const uint8_t *)&entry, CELL_SIZE) ||
        !read_checked(journal, &entry, number) || memcmp(entry.check, check, CHECK_SIZE) != 0) {
        return false;
    }
    index_cell(journal, &entry, number);
    journal->failing = false;
    return true;
}
