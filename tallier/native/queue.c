#include "queue.h"

#include <openssl/bn.h>

const uint8_t POWERS_ONE[POWERS_ELEMENT_SIZE] = {[POWERS_ELEMENT_SIZE - 1] = 1};

const multiplier *multiplier_of(kernel which) {
    static const multiplier *const ALL[KERNEL_COUNT] = {
        [KERNEL_OPENSSL] = &multiplier_openssl,
#ifdef HAS_LANES
        [KERNEL_AVX2] = &multiplier_avx2,
        [KERNEL_IFMA] = &multiplier_ifma,
#endif
    };
    return kernel_is_usable(which) ? ALL[which] : NULL;
}

unsigned powers_radix_bits(kernel which) {
    const multiplier *found = multiplier_of(which);
    return found ? found->radix_bits : 0;
}

static bool has_the_form(const uint8_t *modulus) {
    uint8_t ones = modulus[0];
    for (size_t i = POWERS_ELEMENT_SIZE - POWERS_LOW_ONES_SIZE; i < POWERS_ELEMENT_SIZE; i++) {
        ones &= modulus[i];
    }
    return ones == UINT8_MAX;
}

queue queue_open(kernel which, const uint8_t *modulus) {
    queue work = {.kernel = multiplier_of(which), .modulus = modulus};
    if (work.kernel && has_the_form(modulus)) {
        work.context = work.kernel->context_new(modulus);
    }
    work.ok = work.context != NULL;
    return work;
}

static void flush(queue *work) {
    if (work->ok && work->count > 0) {
        work->ok = work->kernel->multiply(work->context, work->waiting, work->count);
    }
    work->count = 0;
}

bool queue_close(queue *work) {
    flush(work);
    if (work->context) {
        work->kernel->context_free(work->context);
    }
    return work->ok;
}

static void before_reading(queue *work, const residue *number) {
    for (size_t i = 0; i < work->count; i++) {
        if (work->waiting[i].product == number) {
            flush(work);
        }
    }
}

static void before_changing(queue *work, const residue *number) {
    for (size_t i = 0; i < work->count; i++) {
        const multiplication *job = &work->waiting[i];
        if (job->product == number || job->left == number || job->right == number) {
            flush(work);
        }
    }
}

residue **queue_residues_new(queue *work, size_t count) {
    residue **residues = work->ok ? work->kernel->residues_new(count) : NULL;
    work->ok = residues != NULL;
    return residues;
}

void queue_residues_free(queue *work, residue **residues, size_t count) {
    if (residues) {
        flush(work);
        work->kernel->residues_free(residues, count);
    }
}

void queue_read(queue *work, residue *number, const uint8_t *bytes) {
    before_changing(work, number);
    work->ok = work->ok && work->kernel->read(number, bytes);
}

void queue_read_times_radix(queue *work, residue *number, const uint8_t *bytes) {
    const int size = (int)POWERS_ELEMENT_SIZE;
    uint8_t shifted[POWERS_ELEMENT_SIZE];
    BN_CTX *scratch = BN_CTX_new();
    BIGNUM *value = BN_bin2bn(bytes, size, NULL);
    BIGNUM *prime = BN_bin2bn(work->modulus, size, NULL);
    work->ok = work->ok && scratch && value && prime &&
               BN_lshift(value, value, (int)work->kernel->radix_bits) &&
               BN_nnmod(value, value, prime, scratch) && BN_bn2binpad(value, shifted, size) >= 0;
    queue_read(work, number, shifted);
    BN_free(prime);
    BN_free(value);
    BN_CTX_free(scratch);
}

void queue_write(queue *work, uint8_t *bytes, const residue *number) {
    before_reading(work, number);
    work->ok = work->ok && work->kernel->write(work->context, bytes, number);
}

void queue_copy(queue *work, residue *number, const residue *original) {
    before_reading(work, original);
    before_changing(work, number);
    work->ok = work->ok && work->kernel->copy(number, original);
}

void queue_multiply(queue *work, residue *product, const residue *left, const residue *right) {
    if (!work->ok) {
        return;
    }
    before_reading(work, left);
    before_reading(work, right);
    /* It may be a factor of a waiting product, since those are read first. */
    before_reading(work, product);
    work->waiting[work->count++] = (multiplication){product, left, right};
    if (work->count == work->kernel->lanes) {
        flush(work);
    }
}

void queue_collapse(queue *work, residue **residues, size_t runs, size_t length) {
    for (size_t left = length; left > 1; left -= left / 2) {
        for (size_t first = 0; first < runs * length; first += length) {
            residue **run = residues + first;
            for (size_t i = 0; i < left / 2; i++) {
                queue_multiply(work, run[i], run[i], run[left - left / 2 + i]);
            }
        }
    }
}

size_t exponent_window(const uint8_t *exponent, size_t size, size_t low, unsigned width) {
    size_t bits = 0;
    for (size_t i = 0; i < 3 && low / 8 + i < size; i++) {
        bits |= (size_t)exponent[size - 1 - (low / 8 + i)] << (8 * i);
    }
    return (bits >> (low % 8)) & (((size_t)1 << width) - 1);
}
