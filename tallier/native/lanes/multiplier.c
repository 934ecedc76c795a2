/* Montgomery multiplication at 4096 bits, with one product in each lane.
 *
 * A residue is below 2p and has no limb above LIMB_MASK. A product is below (2p)^2 / R + p, so it
 * is a residue again with no subtraction. Multiplying never branches on a value. */
#include "multiplier.h"
#include "lanes.h"

#include <openssl/crypto.h>
#include <stdlib.h>

/* ROWS limbs of one factor, and the columns that they reach, fill the registers. Karatsuba's method
 * adds limbs before it multiplies them, for which IFMA's have no spare bit. */
#ifdef LANES_IFMA
#define LIMB_BITS ((size_t)52)
#define ROWS ((size_t)4)
#else
#define LIMB_BITS ((size_t)28)
#define ROWS ((size_t)6)
#endif
#define LIMB_MASK ((UINT64_C(1) << LIMB_BITS) - 1)
#define MODULUS_BITS (8 * POWERS_ELEMENT_SIZE)
#define LIMBS (MODULUS_BITS / LIMB_BITS + 1)
#define RADIX_BITS (LIMBS * LIMB_BITS)
#define STORED_LIMBS PADDED(LIMBS)
/* The low limbs of p + 1, which are zero. */
#define ZERO_LIMBS (8 * POWERS_LOW_ONES_SIZE / LIMB_BITS)

_Static_assert(RADIX_BITS >= MODULUS_BITS + 2, "R is at least 4p");
_Static_assert(LIMB_BITS % 2 == 0, "R is a square");
_Static_assert(ROWS <= ZERO_LIMBS, "clearing some columns leaves the others of those rows alone");
_Static_assert(LIMBS % ROWS > 0, "the last rows are not none");
_Static_assert(LANES <= MULTIPLIER_MOST_LANES, "the queue has room for every lane");

/* No column overflows. It gets LIMBS terms from the product, one from each limb of p + 1, and a
 * carry, which is less than one more. */
#ifdef LANES_IFMA
/* A term is a low half and a high half. */
_Static_assert(2 * (2 * LIMBS + 1) <= UINT64_MAX >> LIMB_BITS, "any modulus fits");
#define MOST_LIMB_SUM UINT64_MAX
#else
/* There is room for 256 of the largest terms, and 285 come. But the limbs of p + 1 are known, and
 * half full on average, so `context_new` makes sure that they add up to no more than this. */
#define MOST_LIMB_SUM (((UINT64_C(1) << (64 - 2 * LIMB_BITS)) - LIMBS - 1) << LIMB_BITS)
#endif

struct residue {
    limb limbs[STORED_LIMBS];
};

struct modulus_context {
    limb modulus[LIMBS];
    limb plus_one[LIMBS];
};

/* columns += a * b, where a has from 1 to ROWS limbs. `window` slides along the columns. */
INLINE void add_rows(lanes *restrict columns, const lanes *restrict a, size_t rows,
                     const lanes *restrict b, size_t length) {
    lanes window[ROWS + 1];
    UNROLLED for (size_t k = 0; k < rows; k++) {
        window[k] = columns[k];
    }
#pragma GCC unroll 4
    for (size_t j = 0; j < length; j++) {
        window[rows] = columns[j + rows];
        multiply_add(&window[0], &window[1], a[0], b[j]);
        columns[j] = window[0];
        lanes column = window[1];
        UNROLLED for (size_t k = 1; k < rows; k++) {
            lanes next = window[k + 1];
            multiply_add(&column, &next, a[k], b[j]);
            window[k - 1] = column;
            column = next;
        }
        window[rows - 1] = column;
    }
    UNROLLED for (size_t k = 0; k < rows; k++) {
        columns[length + k] = window[k];
    }
}

INLINE void schoolbook(lanes *columns, const lanes *a, const lanes *b, size_t length) {
    size_t rest = length % ROWS;
    memset(columns, 0, 2 * length * sizeof(lanes));
    for (size_t i = 0; i < length - rest; i += ROWS) {
        add_rows(columns + i, a + i, ROWS, b, length);
    }
    add_rows(columns + length - rest, a + length - rest, rest, b, length);
}

#ifdef LANES_IFMA

static void whole_product(lanes *columns, const lanes *a, const lanes *b) {
    schoolbook(columns, a, b, LIMBS);
}

#else

_Static_assert(STORED_LIMBS % 4 == 0 && LIMB_BITS + 2 <= 32, "the limbs can be halved twice");
_Static_assert(STORED_LIMBS / 4 % ROWS > 0, "the last rows are not none");

typedef void product_function(lanes *columns, const lanes *a, const lanes *b);

/* Three products of `half` limbs in place of four. Columns may wrap around on the way, but they end
 * as the schoolbook's modulo 2^64, and those fit. `scratch` has 4 * half vectors. */
INLINE void karatsuba(lanes *columns, const lanes *a, const lanes *b, size_t half,
                      product_function *half_product, lanes *scratch) {
    lanes *middle = scratch + 2 * half;
    for (size_t i = 0; i < half; i++) {
        scratch[i] = a[i] + a[half + i];
        scratch[half + i] = b[i] + b[half + i];
    }
    half_product(middle, scratch, scratch + half);
    half_product(columns, a, b);
    half_product(columns + 2 * half, a + half, b + half);
    for (size_t i = 0; i < half; i++) {
        lanes shared = columns[half + i] - columns[2 * half + i];
        columns[half + i] = middle[i] - columns[i] + shared;
        columns[2 * half + i] = middle[half + i] - columns[3 * half + i] - shared;
    }
}

static void quarter_product(lanes *columns, const lanes *a, const lanes *b) {
    schoolbook(columns, a, b, STORED_LIMBS / 4);
}

static void half_product(lanes *columns, const lanes *a, const lanes *b) {
    lanes scratch[STORED_LIMBS];
    karatsuba(columns, a, b, STORED_LIMBS / 4, quarter_product, scratch);
}

static void whole_product(lanes *columns, const lanes *a, const lanes *b) {
    lanes scratch[2 * STORED_LIMBS];
    karatsuba(columns, a, b, STORED_LIMBS / 2, half_product, scratch);
}

#endif

/* Each pair of unlike blocks of limbs comes twice, so it is made once and doubled. */
static void whole_square(lanes *columns, const lanes *a) {
    const size_t rest = LIMBS % ROWS;
    memset(columns, 0, 2 * LIMBS * sizeof(lanes));
    for (size_t i = 0; i < LIMBS - rest; i += ROWS) {
        add_rows(columns + 2 * i + ROWS, a + i, ROWS, a + i + ROWS, LIMBS - i - ROWS);
    }
    for (size_t i = 0; i < 2 * LIMBS; i++) {
        columns[i] *= 2;
    }
    for (size_t i = 0; i < LIMBS - rest; i += ROWS) {
        add_rows(columns + 2 * i, a + i, ROWS, a + i, ROWS);
    }
    add_rows(columns + 2 * (LIMBS - rest), a + LIMBS - rest, rest, a + LIMBS - rest, rest);
}

/* As p is -1 modulo a limb, adding column * p clears the column. That is done by dropping it and
 * adding column * (p + 1), which starts far enough up for several to be cleared in one pass. */
INLINE void clear_columns(lanes *columns, size_t rows, const lanes *plus_one) {
    lanes digits[ROWS];
    UNROLLED for (size_t k = 0; k < rows; k++) {
        digits[k] = columns[k] & LIMB_MASK;
        columns[k + 1] += columns[k] >> LIMB_BITS;
    }
    add_rows(columns + ZERO_LIMBS, digits, rows, plus_one + ZERO_LIMBS, LIMBS - ZERO_LIMBS);
}

static void reduce(lanes *result, lanes *columns, const lanes *plus_one) {
    const size_t rest = LIMBS % ROWS;
    for (size_t i = 0; i < LIMBS - rest; i += ROWS) {
        clear_columns(columns + i, ROWS, plus_one);
    }
    clear_columns(columns + LIMBS - rest, rest, plus_one);
    lanes carry = {0};
    for (size_t i = 0; i < LIMBS; i++) {
        carry += columns[LIMBS + i];
        result[i] = carry & LIMB_MASK;
        carry >>= LIMB_BITS;
    }
}

static bool multiply(modulus_context *context, const multiplication *jobs, size_t count) {
    limb *products[LANES];
    const limb *lefts[LANES];
    const limb *rights[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const multiplication *job = &jobs[lane < count ? lane : 0];
        products[lane] = job->product->limbs;
        lefts[lane] = job->left->limbs;
        rights[lane] = job->right->limbs;
    }
    lanes a[STORED_LIMBS];
    lanes b[STORED_LIMBS];
    lanes columns[2 * STORED_LIMBS];
    lanes_load(a, lefts, STORED_LIMBS);
    if (memcmp(lefts, rights, sizeof lefts) == 0) {
        whole_square(columns, a);
    } else {
        lanes_load(b, rights, STORED_LIMBS);
        whole_product(columns, a, b);
    }
    /* The factors' room is used again, so that everything stays in the first cache. */
    for (size_t i = 0; i < LIMBS; i++) {
        b[i] = in_every_lane(context->plus_one[i]);
    }
    reduce(a, columns, b);
    lanes_store(products, a, STORED_LIMBS);
    return true;
}

static modulus_context *context_new(const uint8_t *modulus) {
    modulus_context *context = malloc(sizeof *context);
    if (!context) {
        return NULL;
    }
    limbs_read(context->modulus, LIMBS, LIMB_BITS, modulus, POWERS_ELEMENT_SIZE);
    uint64_t carry = 1;
    uint64_t sum = 0;
    for (size_t i = 0; i < LIMBS; i++) {
        carry += context->modulus[i];
        context->plus_one[i] = (limb)(carry & LIMB_MASK);
        sum += context->plus_one[i];
        carry >>= LIMB_BITS;
    }
    if (sum > MOST_LIMB_SUM) {
        free(context);
        return NULL;
    }
    return context;
}

static void context_free(modulus_context *context) {
    free(context);
}

/* One allocation: the pointers, and then the residues from the start of a cache line. */
static residue **residues_new(size_t count) {
    const size_t line = 64;
    residue **residues = calloc(count + 1, sizeof(residue *) + sizeof(residue));
    if (residues) {
        uint8_t *end = (uint8_t *)(residues + count);
        residue *first = (residue *)(end + (line - (uintptr_t)end % line));
        for (size_t i = 0; i < count; i++) {
            residues[i] = first + i;
        }
    }
    return residues;
}

static void residues_free(residue **residues, size_t count) {
    if (residues && count > 0) {
        OPENSSL_cleanse(residues[0], count * sizeof(residue));
    }
    free(residues);
}

static bool read_residue(residue *number, const uint8_t *bytes) {
    limbs_read(number->limbs, STORED_LIMBS, LIMB_BITS, bytes, POWERS_ELEMENT_SIZE);
    return true;
}

static bool write_residue(const modulus_context *context, uint8_t *bytes, const residue *number) {
    limb less[LIMBS];
    uint64_t borrow = 0;
    for (size_t i = 0; i < LIMBS; i++) {
        uint64_t difference = (uint64_t)number->limbs[i] - context->modulus[i] - borrow;
        less[i] = (limb)(difference & LIMB_MASK);
        borrow = difference >> 63;
    }
    limbs_write(bytes, POWERS_ELEMENT_SIZE, borrow ? number->limbs : less, LIMB_BITS);
    return true;
}

static bool copy(residue *number, const residue *original) {
    *number = *original;
    return true;
}

const multiplier FOR_KERNEL(multiplier) = {
    .lanes = LANES,
    .radix_bits = RADIX_BITS,
    .context_new = context_new,
    .context_free = context_free,
    .residues_new = residues_new,
    .residues_free = residues_free,
    .read = read_residue,
    .write = write_residue,
    .copy = copy,
    .multiply = multiply,
};
