#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "fake_port.h"
#include "storage/journal.h"

#define CELL_SIZE 1024U
#define CELLS_IN_SECTOR (BM_FLASH_SECTOR_SIZE / CELL_SIZE)

static fake_machine machine;
static bm_journal journal;

static void reboot_into(uint8_t attempt) {
    const uint8_t seed[BM_SEED_SIZE] = {attempt};
    machine.power_is_gone = false;
    bm_journal_open(&journal, &fake_port, &machine, seed);
}

static void start_empty(void) {
    fake_machine_init(&machine, 1);
    reboot_into(1);
}

/* Entries are numbered through every author and position, and each has contents of its own. */
static uint32_t author_of(uint32_t number) {
    return number % BM_MAX_GUARDIANS + 1;
}

static uint32_t position_of(uint32_t number) {
    return number / BM_MAX_GUARDIANS;
}

static bm_entry contents_of(uint32_t number) {
    bm_entry entry = {.size = BM_ENTRY_MAX_SIZE - number};
    for (size_t i = 0; i < entry.size; i++) {
        entry.bytes[i] = (uint8_t)(i * 7 + number);
    }
    return entry;
}

static bool append(uint32_t number) {
    bm_entry entry = contents_of(number);
    return bm_journal_append(&journal, author_of(number), position_of(number), entry.bytes,
                             entry.size);
}

static bool has(uint32_t number) {
    return bm_journal_has(&journal, author_of(number), position_of(number));
}

static void append_first(uint32_t count) {
    for (uint32_t number = 0; number < count; number++) {
        assert_true(append(number));
    }
}

static void assert_holds_first(uint32_t count) {
    for (uint32_t number = 0; number < count; number++) {
        bm_entry expected = contents_of(number);
        bm_entry entry;
        assert_true(bm_journal_read(&journal, &entry, author_of(number), position_of(number)));
        assert_int_equal(entry.size, expected.size);
        assert_memory_equal(entry.bytes, expected.bytes, expected.size);
    }
    assert_false(has(count));
}

static void the_largest_ceremony_fits_and_survives_a_reboot(void **state) {
    (void)state;
    /* Each guardian's Commit, Coefficients, Echo, Confirm and Complaint; backups both ways; Live.
     */
    const uint32_t entries =
        BM_MAX_GUARDIANS * (BM_MAX_GUARDIANS + 4) + 2 * (BM_MAX_GUARDIANS - 1) + 1;
    start_empty();
    append_first(entries);
    reboot_into(1);
    assert_holds_first(entries);
}

static void another_attempt_sees_none_of_the_entries_and_reuses_their_room(void **state) {
    (void)state;
    start_empty();
    append_first(BM_FLASH_SIZE / CELL_SIZE);
    reboot_into(2);
    assert_holds_first(0);
    append_first(6);
    reboot_into(2);
    assert_holds_first(6);
}

/* At each place in a sector, and in the erasure as well as in the write that follows it. */
static void a_cut_costs_only_the_entry_being_written(void **state) {
    (void)state;
    static const size_t cuts[] = {0, 1, 16, 24, 500, 3000};
    for (uint32_t earlier = 0; earlier <= CELLS_IN_SECTOR; earlier++) {
        for (size_t i = 0; i < 2 * sizeof cuts / sizeof cuts[0]; i++) {
            start_empty();
            append_first(earlier);
            machine.good_writes = earlier % CELLS_IN_SECTOR == 0 ? i % 2 : 0;
            machine.result = WRITE_TORN;
            machine.torn_size = cuts[i / 2];
            assert_false(append(earlier));
            reboot_into(1);
            assert_holds_first(earlier + has(earlier));
            assert_true(append(earlier + 1) && append(earlier));
            reboot_into(1);
            assert_holds_first(earlier + 2);
        }
    }
}

static void a_write_that_fails_or_is_ignored_is_reported_and_can_be_repeated(void **state) {
    (void)state;
    for (write_result result = WRITE_REFUSED; result <= WRITE_IGNORED; result++) {
        for (uint32_t earlier = 0; earlier <= CELLS_IN_SECTOR; earlier++) {
            start_empty();
            append_first(earlier);
            machine.result = result;
            assert_false(append(earlier));
            assert_true(journal.failing && !has(earlier));
            assert_true(append(earlier));
            assert_false(journal.failing);
            reboot_into(1);
            assert_holds_first(earlier + 1);
        }
    }
}

/* As after a start at which the cell could not be read. */
static void an_older_entry_in_the_cell_does_not_pass_for_the_one_written(void **state) {
    (void)state;
    start_empty();
    const bm_journal empty = journal;
    append_first(1);
    journal = empty;
    machine.worn_out = true;
    assert_false(append(1));
    assert_true(journal.failing && !has(0) && !has(1));
}

static void an_entry_with_any_changed_byte_is_forgotten(void **state) {
    (void)state;
    start_empty();
    append_first(1);
    const bm_journal sound = journal;
    for (size_t place = 0; place < CELL_SIZE; place++) {
        bm_entry entry;
        journal = sound;
        machine.flash[place] ^= 1;
        assert_false(bm_journal_read(&journal, &entry, author_of(0), position_of(0)));
        assert_false(has(0));
        machine.flash[place] ^= 1;
    }
}

static void what_does_not_fit_is_refused_and_nothing_is_lost(void **state) {
    (void)state;
    static const uint8_t oversized[BM_ENTRY_MAX_SIZE + 1];
    const uint32_t cells = BM_FLASH_SIZE / CELL_SIZE;
    start_empty();
    assert_false(bm_journal_append(&journal, 1, 0, oversized, sizeof oversized));
    append_first(cells);
    assert_false(append(cells));
    assert_true(journal.failing);
    assert_holds_first(cells);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_ceremony_fits_and_survives_a_reboot),
        cmocka_unit_test(another_attempt_sees_none_of_the_entries_and_reuses_their_room),
        cmocka_unit_test(a_cut_costs_only_the_entry_being_written),
        cmocka_unit_test(a_write_that_fails_or_is_ignored_is_reported_and_can_be_repeated),
        cmocka_unit_test(an_older_entry_in_the_cell_does_not_pass_for_the_one_written),
        cmocka_unit_test(an_entry_with_any_changed_byte_is_forgotten),
        cmocka_unit_test(what_does_not_fit_is_refused_and_nothing_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
