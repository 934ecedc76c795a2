/* OpenSSL 3 deprecates tables for a second generator, but offers nothing in their place. */
#define OPENSSL_API_COMPAT 10101

#include "curve.h"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COMMITMENTS 4U

/* OpenSSL keeps a table only for a group's generator, so each base has a group of its own. */
struct curve_base {
    EC_GROUP *group;
};

enum {
    RESULT,
    TERM,
    PAD,
    DATA,
    PAD_SUM,
    DATA_SUM,
    MINUS_GENERATOR,
    POINT_COUNT
};

/* One call's temporaries. After a failure every step does nothing, so callers check only once. */
typedef struct {
    const EC_GROUP *group;
    BN_CTX *numbers;
    BIGNUM *scalar;
    EC_POINT *points[POINT_COUNT];
    curve_status status;
} workspace;

static const uint8_t INFINITY_BYTES[CURVE_POINT_SIZE];

static bool is_ok(const workspace *work) {
    return work->status == CURVE_OK;
}

static void require_memory(workspace *work, bool succeeded) {
    if (!succeeded) {
        work->status = CURVE_NO_MEMORY;
    }
}

/* All the points start at infinity. */
static workspace begin(const curve_base *base) {
    workspace work = {.group = base->group, .numbers = BN_CTX_new(), .scalar = BN_new()};
    require_memory(&work, work.numbers != NULL && work.scalar != NULL);
    for (size_t i = 0; i < POINT_COUNT && is_ok(&work); i++) {
        work.points[i] = EC_POINT_new(work.group);
        require_memory(&work, work.points[i] != NULL &&
                                  EC_POINT_set_to_infinity(work.group, work.points[i]));
    }
    return work;
}

static curve_status end(workspace *work) {
    for (size_t i = 0; i < POINT_COUNT; i++) {
        EC_POINT_clear_free(work->points[i]);
    }
    BN_clear_free(work->scalar);
    BN_CTX_free(work->numbers);
    if (!is_ok(work)) {
        /* Python's own OpenSSL modules read this thread's queue of errors too. */
        ERR_clear_error();
    }
    return work->status;
}

/* OpenSSL refuses any other first byte, an x that is not below p, and an x that has no y. */
static void decode(workspace *work, EC_POINT *point, const uint8_t *bytes) {
    if (!is_ok(work)) {
        return;
    }
    if (memcmp(bytes, INFINITY_BYTES, CURVE_POINT_SIZE) == 0) {
        require_memory(work, EC_POINT_set_to_infinity(work->group, point));
    } else if (!EC_POINT_oct2point(work->group, point, bytes, CURVE_POINT_SIZE, work->numbers)) {
        work->status = CURVE_NOT_A_POINT;
    }
}

static void encode(workspace *work, uint8_t *bytes, const EC_POINT *point) {
    memset(bytes, 0, CURVE_POINT_SIZE);
    if (is_ok(work) && !EC_POINT_is_at_infinity(work->group, point)) {
        size_t size = EC_POINT_point2oct(work->group, point, POINT_CONVERSION_COMPRESSED, bytes,
                                         CURVE_POINT_SIZE, work->numbers);
        require_memory(work, size == CURVE_POINT_SIZE);
    }
}

static void add(workspace *work, EC_POINT *sum, const EC_POINT *term) {
    if (is_ok(work)) {
        require_memory(work, EC_POINT_add(work->group, sum, sum, term, work->numbers));
    }
}

static void negate(workspace *work, EC_POINT *point) {
    if (is_ok(work)) {
        require_memory(work, EC_POINT_invert(work->group, point, work->numbers));
    }
}

static bool load_scalar(workspace *work, const uint8_t *scalar) {
    if (is_ok(work)) {
        require_memory(work, BN_bin2bn(scalar, (int)CURVE_SCALAR_SIZE, work->scalar) != NULL);
    }
    return is_ok(work);
}

static void multiply_base(workspace *work, EC_POINT *product, const curve_base *base,
                          const uint8_t *scalar) {
    if (load_scalar(work, scalar)) {
        require_memory(work,
                       EC_POINT_mul(base->group, product, work->scalar, NULL, NULL, work->numbers));
    }
}

static void multiply(workspace *work, EC_POINT *product, const EC_POINT *point,
                     const uint8_t *scalar) {
    if (load_scalar(work, scalar)) {
        require_memory(
            work, EC_POINT_mul(work->group, product, NULL, point, work->scalar, work->numbers));
    }
}

static bool make_generator(curve_base *base, const uint8_t *point) {
    workspace work = begin(base);
    decode(&work, work.points[RESULT], point);
    BIGNUM *order = BN_dup(EC_GROUP_get0_order(base->group));
    bool is_made =
        is_ok(&work) && order != NULL &&
        !EC_POINT_is_at_infinity(base->group, work.points[RESULT]) &&
        EC_GROUP_set_generator(base->group, work.points[RESULT], order, BN_value_one()) &&
        EC_GROUP_precompute_mult(base->group, work.numbers);
    BN_free(order);
    end(&work);
    return is_made;
}

curve_base *curve_base_new(const uint8_t *point) {
    curve_base *base = malloc(sizeof *base);
    if (base == NULL) {
        return NULL;
    }
    base->group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
    if (base->group == NULL || (point != NULL && !make_generator(base, point))) {
        curve_base_free(base);
        return NULL;
    }
    return base;
}

void curve_base_free(curve_base *base) {
    if (base != NULL) {
        EC_GROUP_free(base->group);
        free(base);
    }
}

curve_status curve_sum(const curve_base *generator, uint8_t *sum, const uint8_t *points,
                       size_t count) {
    workspace work = begin(generator);
    for (size_t i = 0; i < count && is_ok(&work); i++) {
        decode(&work, work.points[TERM], points + i * CURVE_POINT_SIZE);
        add(&work, work.points[RESULT], work.points[TERM]);
    }
    encode(&work, sum, work.points[RESULT]);
    return end(&work);
}

curve_status curve_multiply(const curve_base *generator, uint8_t *product, const uint8_t *point,
                            const uint8_t *scalar) {
    workspace work = begin(generator);
    decode(&work, work.points[TERM], point);
    multiply(&work, work.points[RESULT], work.points[TERM], scalar);
    encode(&work, product, work.points[RESULT]);
    return end(&work);
}

curve_status curve_combine(const curve_base *first, const curve_base *second, uint8_t *points,
                           const uint8_t *first_scalars, const uint8_t *second_scalars,
                           size_t count) {
    workspace work = begin(first);
    for (size_t i = 0; i < count && is_ok(&work); i++) {
        multiply_base(&work, work.points[RESULT], first, first_scalars + i * CURVE_SCALAR_SIZE);
        if (second != NULL) {
            multiply_base(&work, work.points[TERM], second, second_scalars + i * CURVE_SCALAR_SIZE);
            add(&work, work.points[RESULT], work.points[TERM]);
        }
        encode(&work, points + i * CURVE_POINT_SIZE, work.points[RESULT]);
    }
    return end(&work);
}

/* response * base - challenge * image, where `proof` is the challenge and then the response. */
static void recommit(workspace *work, uint8_t *commitment, const curve_base *base,
                     const EC_POINT *image, const uint8_t *proof) {
    multiply_base(work, work->points[RESULT], base, proof + CURVE_SCALAR_SIZE);
    multiply(work, work->points[TERM], image, proof);
    negate(work, work->points[TERM]);
    add(work, work->points[RESULT], work->points[TERM]);
    encode(work, commitment, work->points[RESULT]);
}

curve_status curve_recommit(const curve_base *generator, const curve_base *key,
                            uint8_t *commitments, uint8_t *sums, const uint8_t *selections,
                            size_t count) {
    workspace work = begin(generator);
    EC_POINT *const pad = work.points[PAD];
    EC_POINT *const data = work.points[DATA];
    add(&work, work.points[MINUS_GENERATOR], EC_GROUP_get0_generator(work.group));
    negate(&work, work.points[MINUS_GENERATOR]);
    for (size_t i = 0; i < count && is_ok(&work); i++) {
        const uint8_t *selection = selections + i * CURVE_SELECTION_SIZE;
        const uint8_t *zero = selection + 2 * CURVE_POINT_SIZE;
        const uint8_t *one = zero + 2 * CURVE_SCALAR_SIZE;
        uint8_t *out = commitments + i * COMMITMENTS * CURVE_POINT_SIZE;
        decode(&work, pad, selection);
        decode(&work, data, selection + CURVE_POINT_SIZE);
        add(&work, work.points[PAD_SUM], pad);
        add(&work, work.points[DATA_SUM], data);
        recommit(&work, out, generator, pad, zero);
        recommit(&work, out + CURVE_POINT_SIZE, key, data, zero);
        add(&work, data, work.points[MINUS_GENERATOR]);
        recommit(&work, out + 2 * CURVE_POINT_SIZE, generator, pad, one);
        recommit(&work, out + 3 * CURVE_POINT_SIZE, key, data, one);
    }
    encode(&work, sums, work.points[PAD_SUM]);
    encode(&work, sums + CURVE_POINT_SIZE, work.points[DATA_SUM]);
    return end(&work);
}
