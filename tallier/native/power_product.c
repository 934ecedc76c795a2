/* Multi-exponentiation by Pippenger's buckets.
 *
 * For each window of the exponents, every base goes into the bucket of its digit. The buckets are
 * then folded in half once for each bit of the window. That costs no more than the usual running
 * product, and yields on the way the product of the bases that have each bit. */
#include "residues.h"

/* No product of residues is zero, so zero stands for the empty product and saves multiplying. */
#define is_empty BN_is_zero
#define make_empty BN_zero

typedef struct {
    BN_CTX *scratch;
    BN_MONT_CTX *montgomery;
    BIGNUM **bases;
    size_t count;
    const uint8_t *exponents;
    size_t exponent_size;
    BIGNUM **buckets;
    BIGNUM **slices;
} workspace;

static bool multiply_into(const workspace *work, BIGNUM *product, const BIGNUM *factor) {
    if (is_empty(factor)) {
        return true;
    }
    if (is_empty(product)) {
        return BN_copy(product, factor) != NULL;
    }
    return BN_mod_mul_montgomery(product, product, factor, work->montgomery, work->scratch);
}

/* A window costs a multiplication for each base and, on balance, one for each bucket. */
static size_t cheapest_window_count(size_t bits, size_t count) {
    size_t best = bits;
    size_t best_cost = SIZE_MAX;
    for (size_t windows = bits; windows * POWERS_MAX_WINDOW_BITS >= bits; windows--) {
        size_t buckets = (windows + bits % windows) << (bits / windows);
        if (windows * count + buckets < best_cost) {
            best_cost = windows * count + buckets;
            best = windows;
        }
    }
    return best;
}

static bool fill_buckets(const workspace *work, size_t low, unsigned width) {
    for (size_t digit = 0; digit < (size_t)1 << width; digit++) {
        make_empty(work->buckets[digit]);
    }
    for (size_t i = 0; i < work->count; i++) {
        const uint8_t *exponent = work->exponents + i * work->exponent_size;
        size_t digit = exponent_window(exponent, work->exponent_size, low, width);
        if (digit != 0 && !multiply_into(work, work->buckets[digit], work->bases[i])) {
            return false;
        }
    }
    return true;
}

static bool fold_buckets(const workspace *work, size_t low, unsigned width) {
    for (unsigned bit = width; bit-- > 0;) {
        size_t half = (size_t)1 << bit;
        for (size_t rest = 0; rest < half; rest++) {
            const BIGNUM *bucket = work->buckets[half + rest];
            if (!multiply_into(work, work->slices[low + bit], bucket) ||
                (rest != 0 && !multiply_into(work, work->buckets[rest], bucket))) {
                return false;
            }
        }
    }
    return true;
}

static bool make_slices(workspace *work, size_t bits) {
    size_t windows = cheapest_window_count(bits, work->count);
    size_t bucket_count = (size_t)1 << ((bits + windows - 1) / windows);
    work->buckets = residues_new(bucket_count);
    bool ok = work->buckets != NULL;
    for (size_t low = 0; ok && windows > 0; windows--) {
        unsigned width = (unsigned)((bits - low) / windows);
        ok = fill_buckets(work, low, width) && fold_buckets(work, low, width);
        low += width;
    }
    residues_free(work->buckets, bucket_count);
    return ok;
}

/* The product of slice k to the power 2^k, by Horner's rule. */
static bool join_slices(const workspace *work, uint8_t *product, uint8_t *slices, size_t bits) {
    BIGNUM *result = BN_new();
    bool ok = result && BN_to_montgomery(result, BN_value_one(), work->montgomery, work->scratch);
    for (size_t bit = bits; ok && bit-- > 0;) {
        const BIGNUM *slice = work->slices[bit];
        ok = multiply_into(work, result, result) && multiply_into(work, result, slice) &&
             residue_write(slices + bit * POWERS_ELEMENT_SIZE,
                           is_empty(slice) ? BN_value_one() : slice);
    }
    ok = ok && BN_from_montgomery(result, result, work->montgomery, work->scratch) &&
         residue_write(product, result);
    BN_free(result);
    return ok;
}

bool power_product(uint8_t *product, uint8_t *slices, const uint8_t *modulus, const uint8_t *bases,
                   const uint8_t *exponents, size_t exponent_size, size_t count) {
    if (exponent_size < 1 || exponent_size > POWERS_EXPONENT_SIZE) {
        return false;
    }
    size_t bits = 8 * exponent_size;
    workspace work = {
        .scratch = BN_CTX_new(),
        .bases = residues_new(count),
        .count = count,
        .exponents = exponents,
        .exponent_size = exponent_size,
        .slices = residues_new(bits),
    };
    work.montgomery = montgomery_new(modulus, work.scratch);
    bool ok = work.montgomery && work.bases && work.slices;
    for (size_t i = 0; ok && i < count; i++) {
        ok = residue_read(work.bases[i], bases + i * POWERS_ELEMENT_SIZE) &&
             !is_empty(work.bases[i]);
    }
    ok = ok && make_slices(&work, bits) && join_slices(&work, product, slices, bits);
    residues_free(work.slices, bits);
    residues_free(work.bases, count);
    BN_MONT_CTX_free(work.montgomery);
    BN_CTX_free(work.scratch);
    return ok;
}
