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
    /* The bucket that each bit's slice ends up in. */
    size_t slices[MOST_BITS];
    size_t bits;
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

static void lay_out_windows(workspace *work, size_t count) {
    work->window_count = cheapest_window_count(work->bits, count);
    for (size_t i = 0, low = 0; i < work->window_count; i++) {
        unsigned width = (unsigned)((work->bits - low) / (work->window_count - i));
        work->windows[i] = (window){low, width, work->bucket_count};
        for (unsigned bit = 0; bit < width; bit++) {
            work->slices[low++] = work->bucket_count + ((size_t)1 << bit);
        }
        work->bucket_count += (size_t)1 << width;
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

static void write_bucket(workspace *work, uint8_t *bytes, size_t bucket) {
    if (work->is_filled[bucket]) {
        queue_write(&work->queue, bytes, work->buckets[bucket]);
    } else {
        memcpy(bytes, POWERS_ONE, POWERS_ELEMENT_SIZE);
    }
}

/* The product of slice k to the power 2^k, by Horner's rule: first on a stretch of the slices in
 * each lane, and then on the stretches. It gathers in the top slice, whose bucket is returned. */
static size_t join_slices(workspace *work) {
    size_t stretch = work->bits / work->queue.kernel->lanes;
    for (size_t below = 1; below < stretch; below++) {
        for (size_t top = stretch - 1; top < work->bits; top += stretch) {
            pour(work, work->slices[top], work->slices[top]);
        }
        for (size_t top = stretch - 1; top < work->bits; top += stretch) {
            pour(work, work->slices[top], work->slices[top - below]);
        }
    }
    size_t result = work->slices[work->bits - 1];
    for (size_t left = work->bits - stretch; left > 0; left -= stretch) {
        for (size_t i = 0; i < stretch; i++) {
            pour(work, result, result);
        }
        pour(work, result, work->slices[left - 1]);
    }
    return result;
}

static void write_results(workspace *work, uint8_t *product, uint8_t *slices) {
    for (size_t bit = 0; bit < work->bits; bit++) {
        write_bucket(work, slices + bit * POWERS_ELEMENT_SIZE, work->slices[bit]);
    }
    size_t result = join_slices(work);
    /* A plain 1 takes it out of Montgomery form. The bucket for the digit 0 is spare. */
    queue_read(&work->queue, work->buckets[0], POWERS_ONE);
    put(work, result, work->buckets[0]);
    write_bucket(work, product, result);
}

bool power_product(kernel which, uint8_t *product, uint8_t *slices, const uint8_t *modulus,
                   const uint8_t *bases, const uint8_t *exponents, size_t exponent_size,
                   size_t count) {
    if (exponent_size < 1 || exponent_size > POWERS_EXPONENT_SIZE) {
        return false;
    }
    workspace work = {.queue = queue_open(which, modulus), .bits = 8 * exponent_size};
    lay_out_windows(&work, count);
    work.buckets = queue_residues_new(&work.queue, work.bucket_count);
    work.is_filled = calloc(work.bucket_count + 1, sizeof(bool));
    bool has_room = work.buckets && work.is_filled;
    if (has_room) {
        fill_buckets(&work, bases, exponents, exponent_size, count);
        fold_buckets(&work);
        gather_slices(&work);
        write_results(&work, product, slices);
    }
    free(work.is_filled);
    queue_residues_free(&work.queue, work.buckets, work.bucket_count);
    return queue_close(&work.queue) && has_room;
}
