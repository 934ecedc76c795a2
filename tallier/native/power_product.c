/* Multi-exponentiation by Pippenger's buckets.
 *
 * For each window of the exponents, every base goes into the bucket of its digit. The buckets are
 * then folded in half once for each bit of the window. That costs no more than the usual running
 * product, and yields on the way the product of the bases that have each bit.
 *
 * Each step is taken in all the windows before the next, since windows never wait for each other.
 */
#include "queue.h"

#include <stdlib.h>
#include <string.h>

#define MOST_BITS (8 * POWERS_EXPONENT_SIZE)
/* The buckets then take up to 55 MB. */
#define WIDEST_WINDOW_BITS ((size_t)12)

typedef struct {
    /* It covers `width` bits of the exponents from `low` up, with the buckets from `first` on. */
    size_t low;
    unsigned width;
    size_t first;
} window;

typedef struct {
    queue queue;
    window windows[MOST_BITS];
    size_t window_count;
    residue **buckets;
    /* An empty bucket stands for 1, and saves multiplying. */
    bool *is_filled;
    size_t bucket_count;
} workspace;

/* A window costs a multiplication for each base and, on balance, one for each bucket. */
static size_t cheapest_window_count(size_t bits, size_t count) {
    size_t best = bits;
    size_t best_cost = SIZE_MAX;
    for (size_t windows = bits; windows * WIDEST_WINDOW_BITS >= bits; windows--) {
        size_t buckets = (windows + bits % windows) << (bits / windows);
        if (windows * count + buckets < best_cost) {
            best_cost = windows * count + buckets;
            best = windows;
        }
    }
    return best;
}

static void lay_out_windows(workspace *work, size_t bits, size_t count) {
    work->window_count = cheapest_window_count(bits, count);
    for (size_t i = 0, low = 0; i < work->window_count; i++) {
        unsigned width = (unsigned)((bits - low) / (work->window_count - i));
        work->windows[i] = (window){low, width, work->bucket_count};
        work->bucket_count += (size_t)1 << width;
        low += width;
    }
}

static void put(workspace *work, size_t bucket, const residue *factor) {
    residue *product = work->buckets[bucket];
    if (work->is_filled[bucket]) {
        queue_multiply(&work->queue, product, product, factor);
    } else {
        queue_copy(&work->queue, product, factor);
        work->is_filled[bucket] = true;
    }
}

static void pour(workspace *work, size_t bucket, size_t other) {
    if (work->is_filled[other]) {
        put(work, bucket, work->buckets[other]);
    }
}

static void fill_buckets(workspace *work, const uint8_t *bases, const uint8_t *exponents,
                         size_t exponent_size, size_t count) {
    static const uint8_t ZERO[POWERS_ELEMENT_SIZE];
    /* A base must outlast the multiplications that wait for it. */
    const size_t kept = 2 * MULTIPLIER_MOST_LANES;
    residue **recent = queue_residues_new(&work->queue, kept);
    for (size_t i = 0; work->queue.ok && i < count; i++) {
        const uint8_t *base = bases + i * POWERS_ELEMENT_SIZE;
        work->queue.ok = memcmp(base, ZERO, sizeof ZERO) != 0;
        queue_read(&work->queue, recent[i % kept], base);
        for (const window *at = work->windows; at < work->windows + work->window_count; at++) {
            size_t digit =
                exponent_window(exponents + i * exponent_size, exponent_size, at->low, at->width);
            if (digit != 0) {
                put(work, at->first + digit, recent[i % kept]);
            }
        }
    }
    queue_residues_free(&work->queue, recent, kept);
}

/* Afterwards, the buckets from 2^k to 2^(k + 1) - 1 hold between them the bases with bit k. */
static void fold_buckets(workspace *work) {
    for (size_t half = (size_t)1 << (WIDEST_WINDOW_BITS - 1); half > 1; half /= 2) {
        for (const window *at = work->windows; at < work->windows + work->window_count; at++) {
            for (size_t rest = 1; rest < half && half >> at->width == 0; rest++) {
                pour(work, at->first + rest, at->first + half + rest);
            }
        }
    }
}

/* Afterwards, bucket 2^k alone holds them. It is that bit's slice. */
static void gather_slices(workspace *work) {
    for (size_t step = (size_t)1 << (WIDEST_WINDOW_BITS - 2); step > 0; step /= 2) {
        for (const window *at = work->windows; at < work->windows + work->window_count; at++) {
            for (size_t start = 2 * step; start >> at->width == 0; start *= 2) {
                for (size_t i = at->first + start; i < at->first + start + step; i++) {
                    pour(work, i, i + step);
                }
            }
        }
    }
}

/* The product of slice k to the power 2^k, by Horner's rule. */
static void join_slices(workspace *work, uint8_t *product, uint8_t *slices) {
    /* No base goes into a bucket for the digit 0. */
    const size_t result = 0;
    for (size_t i = work->window_count; i-- > 0;) {
        const window *at = &work->windows[i];
        for (size_t bit = at->width; bit-- > 0;) {
            size_t slice = at->first + ((size_t)1 << bit);
            uint8_t *bytes = slices + (at->low + bit) * POWERS_ELEMENT_SIZE;
            pour(work, result, result);
            pour(work, result, slice);
            memcpy(bytes, POWERS_ONE, POWERS_ELEMENT_SIZE);
            if (work->is_filled[slice]) {
                queue_write(&work->queue, bytes, work->buckets[slice]);
            }
        }
    }
    /* A plain 1 takes the result out of Montgomery form, or is the empty product. */
    queue_read(&work->queue, work->buckets[1], POWERS_ONE);
    put(work, result, work->buckets[1]);
    queue_write(&work->queue, product, work->buckets[result]);
}

bool power_product(kernel which, uint8_t *product, uint8_t *slices, const uint8_t *modulus,
                   const uint8_t *bases, const uint8_t *exponents, size_t exponent_size,
                   size_t count) {
    if (exponent_size < 1 || exponent_size > POWERS_EXPONENT_SIZE) {
        return false;
    }
    workspace work = {.queue = queue_open(which, modulus)};
    lay_out_windows(&work, 8 * exponent_size, count);
    work.buckets = queue_residues_new(&work.queue, work.bucket_count);
    work.is_filled = calloc(work.bucket_count + 1, sizeof(bool));
    bool has_room = work.buckets && work.is_filled;
    if (has_room) {
        fill_buckets(&work, bases, exponents, exponent_size, count);
        fold_buckets(&work);
        gather_slices(&work);
        join_slices(&work, product, slices);
    }
    free(work.is_filled);
    queue_residues_free(&work.queue, work.buckets, work.bucket_count);
    return queue_close(&work.queue) && has_room;
}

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
