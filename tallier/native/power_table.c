/* Fixed-base exponentiation: one multiplication for each window of the exponent, and no squaring.
 */
#include "residues.h"

#include <stdlib.h>

struct power_table {
    BN_MONT_CTX *montgomery;
    unsigned window_bits;
    size_t rows;
    /* Entry d of row r is base^(d << (r * window_bits)). Row 0 is in plain form and the others are
     * in Montgomery form, so a product of one entry from each row comes out in plain form. */
    BIGNUM **entries;
};

static BIGNUM **row_of(const power_table *table, size_t row) {
    return table->entries + (row << table->window_bits);
}

static bool fill(power_table *table, const uint8_t *base, BN_CTX *scratch) {
    BN_MONT_CTX *montgomery = table->montgomery;
    BIGNUM *step = BN_new();
    bool ok = step && residue_read(step, base) && BN_to_montgomery(step, step, montgomery, scratch);
    for (size_t row = 0; ok && row < table->rows; row++) {
        BIGNUM **entries = row_of(table, row);
        ok = row == 0 ? BN_one(entries[0])
                      : BN_to_montgomery(entries[0], BN_value_one(), montgomery, scratch);
        size_t bits_left = 8 * POWERS_EXPONENT_SIZE - row * table->window_bits;
        size_t digits =
            (size_t)1 << (bits_left < table->window_bits ? bits_left : table->window_bits);
        for (size_t digit = 1; ok && digit < digits; digit++) {
            ok = BN_mod_mul_montgomery(entries[digit], entries[digit - 1], step, montgomery,
                                       scratch);
        }
        for (unsigned bit = 0; ok && bit < table->window_bits; bit++) {
            ok = BN_mod_mul_montgomery(step, step, step, montgomery, scratch);
        }
    }
    BN_free(step);
    return ok;
}

power_table *power_table_new(const uint8_t *modulus, const uint8_t *base, unsigned window_bits) {
    if (window_bits < 1 || window_bits > POWERS_MAX_WINDOW_BITS) {
        return NULL;
    }
    power_table *table = calloc(1, sizeof *table);
    if (!table) {
        return NULL;
    }
    BN_CTX *scratch = BN_CTX_new();
    table->montgomery = montgomery_new(modulus, scratch);
    table->window_bits = window_bits;
    table->rows = (8 * POWERS_EXPONENT_SIZE + window_bits - 1) / window_bits;
    table->entries = residues_new(table->rows << window_bits);
    if (!table->montgomery || !table->entries || !fill(table, base, scratch)) {
        power_table_free(table);
        table = NULL;
    }
    BN_CTX_free(scratch);
    return table;
}

void power_table_free(power_table *table) {
    if (table) {
        residues_free(table->entries, table->rows << table->window_bits);
        BN_MONT_CTX_free(table->montgomery);
        free(table);
    }
}

static const BIGNUM *entry_for(const power_table *table, const uint8_t *exponent, size_t row) {
    unsigned width = table->window_bits;
    return row_of(table, row)[exponent_window(exponent, POWERS_EXPONENT_SIZE, row * width, width)];
}

bool power_table_raise(const power_table *table, uint8_t *powers, const uint8_t *exponents,
                       size_t count) {
    BN_CTX *scratch = BN_CTX_new();
    BIGNUM *power = BN_new();
    bool ok = scratch && power;
    for (size_t i = 0; ok && i < count; i++) {
        const uint8_t *exponent = exponents + i * POWERS_EXPONENT_SIZE;
        ok = BN_copy(power, entry_for(table, exponent, 0)) != NULL;
        for (size_t row = 1; ok && row < table->rows; row++) {
            ok = BN_mod_mul_montgomery(power, power, entry_for(table, exponent, row),
                                       table->montgomery, scratch);
        }
        ok = ok && residue_write(powers + i * POWERS_ELEMENT_SIZE, power);
    }
    BN_clear_free(power);
    BN_CTX_free(scratch);
    return ok;
}
