/* Fixed-base exponentiation: one multiplication for each window of the exponent, and no squaring.
 * Which multiplications are made, and in what order, does not depend on the exponent. */
#include "queue.h"

#include <stdlib.h>
#include <string.h>

#define EXPONENT_BITS (8 * POWERS_EXPONENT_SIZE)
/* Enough to fill the lanes, and few enough to stay in the cache. */
#define POWERS_AT_ONCE ((size_t)16)

struct power_table {
    kernel which;
    uint8_t modulus[POWERS_ELEMENT_SIZE];
    unsigned window_bits;
    size_t rows;
    /* Entry d of row r is base^(d << (r * window_bits)). Row 0 is in plain form and the others are
     * in Montgomery form, so a product of one entry from each row comes out in plain form. */
    residue **entries;
    size_t entry_count;
};

static residue **row_of(const power_table *table, size_t row) {
    return table->entries + (row << table->window_bits);
}

/* steps[r] leads from one entry of row r to the next. */
static void fill(queue *work, const power_table *table, residue **steps, const uint8_t *base) {
    queue_read_times_radix(work, steps[0], base);
    queue_read_times_radix(work, row_of(table, 1)[0], POWERS_ONE);
    queue_read(work, row_of(table, 0)[0], POWERS_ONE);
    for (size_t row = 1; row < table->rows; row++) {
        queue_copy(work, row_of(table, row)[0], row_of(table, 1)[0]);
        queue_copy(work, steps[row], steps[row - 1]);
        for (unsigned bit = 0; bit < table->window_bits; bit++) {
            queue_multiply(work, steps[row], steps[row], steps[row]);
        }
    }
    for (size_t digit = 1; digit < (size_t)1 << table->window_bits; digit++) {
        for (size_t row = 0; (row << table->window_bits) + digit < table->entry_count; row++) {
            residue **entries = row_of(table, row);
            queue_multiply(work, entries[digit], entries[digit - 1], steps[row]);
        }
    }
}

power_table *power_table_new(kernel which, const uint8_t *modulus, const uint8_t *base,
                             unsigned window_bits) {
    if (window_bits < 1 || window_bits > POWERS_MAX_WINDOW_BITS) {
        return NULL;
    }
    power_table *table = calloc(1, sizeof *table);
    if (!table) {
        return NULL;
    }
    table->which = which;
    memcpy(table->modulus, modulus, POWERS_ELEMENT_SIZE);
    table->window_bits = window_bits;
    table->rows = (EXPONENT_BITS + window_bits - 1) / window_bits;
    size_t last_row_bits = EXPONENT_BITS - (table->rows - 1) * window_bits;
    table->entry_count = ((table->rows - 1) << window_bits) + ((size_t)1 << last_row_bits);

    queue work = queue_open(which, modulus);
    table->entries = queue_residues_new(&work, table->entry_count);
    residue **steps = queue_residues_new(&work, table->rows);
    if (table->entries && steps) {
        fill(&work, table, steps, base);
    }
    queue_residues_free(&work, steps, table->rows);
    if (!queue_close(&work)) {
        power_table_free(table);
        return NULL;
    }
    return table;
}

void power_table_free(power_table *table) {
    if (table && table->entries) {
        multiplier_of(table->which)->residues_free(table->entries, table->entry_count);
    }
    free(table);
}

static const residue *entry_for(const power_table *table, const uint8_t *exponent, size_t row) {
    unsigned width = table->window_bits;
    return row_of(table, row)[exponent_window(exponent, POWERS_EXPONENT_SIZE, row * width, width)];
}

/* Multiplies the exponent's entries in pairs. One may be left over. */
static void pair_entries(queue *work, const power_table *table, residue **pairs,
                         const uint8_t *exponent) {
    for (size_t row = 0; row < table->rows; row += 2) {
        const residue *entry = entry_for(table, exponent, row);
        if (row + 1 < table->rows) {
            queue_multiply(work, pairs[row / 2], entry, entry_for(table, exponent, row + 1));
        } else {
            queue_copy(work, pairs[row / 2], entry);
        }
    }
}

/* The entries are multiplied as a tree, so that even one power fills most lanes. */
bool power_table_raise(const power_table *table, uint8_t *powers, const uint8_t *exponents,
                       size_t count) {
    size_t length = (table->rows + 1) / 2;
    size_t room = length * (count < POWERS_AT_ONCE ? count : POWERS_AT_ONCE);
    queue work = queue_open(table->which, table->modulus);
    residue **pairs = queue_residues_new(&work, room);
    for (size_t first = 0; work.ok && first < count; first += POWERS_AT_ONCE) {
        size_t runs = count - first < POWERS_AT_ONCE ? count - first : POWERS_AT_ONCE;
        for (size_t i = 0; i < runs; i++) {
            const uint8_t *exponent = exponents + (first + i) * POWERS_EXPONENT_SIZE;
            pair_entries(&work, table, pairs + i * length, exponent);
        }
        queue_collapse(&work, pairs, runs, length);
        for (size_t i = 0; i < runs; i++) {
            queue_write(&work, powers + (first + i) * POWERS_ELEMENT_SIZE, pairs[i * length]);
        }
    }
    queue_residues_free(&work, pairs, room);
    return queue_close(&work);
}
