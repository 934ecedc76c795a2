/* Many short products, which are independent and so fill the lanes between them. */
#include "queue.h"

#define WINDOW_BITS 4U
#define DIGITS ((size_t)1 << WINDOW_BITS)
#define RUNS_AT_ONCE MULTIPLIER_MOST_LANES

bool run_products(kernel which, uint8_t *products, const uint8_t *modulus, const uint8_t *factors,
                  const uint8_t *scale, size_t runs, size_t length) {
    if (length < 1) {
        return false;
    }
    queue work = queue_open(which, modulus);
    /* The scale is one more factor of each run. */
    size_t count = runs * (length + 1);
    residue **residues = queue_residues_new(&work, count);
    if (residues) {
        for (size_t i = 0; i < count; i++) {
            size_t run = i / (length + 1);
            bool is_scale = i % (length + 1) == length;
            queue_read(&work, residues[i],
                       is_scale ? scale : factors + (i - run) * POWERS_ELEMENT_SIZE);
        }
        queue_collapse(&work, residues, runs, length + 1);
        for (size_t run = 0; run < runs; run++) {
            queue_write(&work, products + run * POWERS_ELEMENT_SIZE, residues[run * (length + 1)]);
        }
    }
    queue_residues_free(&work, residues, count);
    return queue_close(&work);
}

/* Up to RUNS_AT_ONCE runs of powers, for Straus's method: a run's bases share their squarings. */
typedef struct {
    const uint8_t *bases;
    const uint8_t *exponents;
    size_t exponent_size;
    size_t runs;
    size_t length;
    /* Power d of base i is at i * DIGITS + d, in Montgomery form, but for d = 0: that is the base
     * as it was given, and later the result of the run that it starts. */
    residue **powers;
} some_runs;

static void tabulate(queue *work, const some_runs *some, const residue *radix_squared) {
    size_t count = some->runs * some->length;
    for (size_t i = 0; i < count; i++) {
        residue **own = some->powers + i * DIGITS;
        queue_read(work, own[0], some->bases + i * POWERS_ELEMENT_SIZE);
        queue_multiply(work, own[1], own[0], radix_squared);
    }
    for (size_t digit = 2; digit < DIGITS; digit++) {
        for (size_t i = 0; i < count; i++) {
            residue **own = some->powers + i * DIGITS;
            queue_multiply(work, own[digit], own[digit - 1], own[1]);
        }
    }
}

static residue *result_of(const some_runs *some, size_t run) {
    return some->powers[run * some->length * DIGITS];
}

/* A digit of 0 multiplies by `one`, which keeps the runs in step. */
static void take_window(queue *work, const some_runs *some, size_t low, const residue *one) {
    for (size_t i = 0; i < WINDOW_BITS * some->runs; i++) {
        residue *result = result_of(some, i % some->runs);
        queue_multiply(work, result, result, result);
    }
    for (size_t place = 0; place < some->length; place++) {
        for (size_t run = 0; run < some->runs; run++) {
            size_t i = run * some->length + place;
            const uint8_t *exponent = some->exponents + i * some->exponent_size;
            size_t digit = exponent_window(exponent, some->exponent_size, low, WINDOW_BITS);
            residue *result = result_of(some, run);
            queue_multiply(work, result, result, digit ? some->powers[i * DIGITS + digit] : one);
        }
    }
}

enum {
    PLAIN_ONE,
    RADIX,
    RADIX_SQUARED,
    CONSTANTS
};

static void raise_runs(queue *work, uint8_t *products, const some_runs *some, residue **constants) {
    tabulate(work, some, constants[RADIX_SQUARED]);
    for (size_t run = 0; run < some->runs; run++) {
        queue_copy(work, result_of(some, run), constants[RADIX]);
    }
    for (size_t high = 8 * some->exponent_size; high > 0; high -= WINDOW_BITS) {
        take_window(work, some, high - WINDOW_BITS, constants[RADIX]);
    }
    for (size_t run = 0; run < some->runs; run++) {
        queue_multiply(work, result_of(some, run), result_of(some, run), constants[PLAIN_ONE]);
    }
    for (size_t run = 0; run < some->runs; run++) {
        queue_write(work, products + run * POWERS_ELEMENT_SIZE, result_of(some, run));
    }
}

bool run_power_products(kernel which, uint8_t *products, const uint8_t *modulus,
                        const uint8_t *bases, const uint8_t *exponents, size_t exponent_size,
                        size_t runs, size_t length) {
    if (length < 1) {
        return false;
    }
    size_t room = (runs < RUNS_AT_ONCE ? runs : RUNS_AT_ONCE) * length * DIGITS;
    queue work = queue_open(which, modulus);
    residue **constants = queue_residues_new(&work, CONSTANTS);
    residue **powers = queue_residues_new(&work, room);
    if (constants && powers) {
        uint8_t radix[POWERS_ELEMENT_SIZE] = {0};
        queue_read(&work, constants[PLAIN_ONE], POWERS_ONE);
        queue_read_times_radix(&work, constants[RADIX], POWERS_ONE);
        queue_write(&work, radix, constants[RADIX]);
        queue_read_times_radix(&work, constants[RADIX_SQUARED], radix);
        for (size_t first = 0; first < runs; first += RUNS_AT_ONCE) {
            some_runs some = {
                .bases = bases + first * length * POWERS_ELEMENT_SIZE,
                .exponents = exponents + first * length * exponent_size,
                .exponent_size = exponent_size,
                .runs = runs - first < RUNS_AT_ONCE ? runs - first : RUNS_AT_ONCE,
                .length = length,
                .powers = powers,
            };
            raise_runs(&work, products + first * POWERS_ELEMENT_SIZE, &some, constants);
        }
    }
    queue_residues_free(&work, powers, room);
    queue_residues_free(&work, constants, CONSTANTS);
    return queue_close(&work);
}
