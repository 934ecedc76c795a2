/* The baseline: the check of section 3.3 of Parsovs, "Homomorphic Tallying for the Estonian
 * Internet Voting System" (2016), on OpenSSL's P-256. Each proof costs what the paper counts: 2
 * decompressions, 8 compressions, 6 multiplications, 2 base multiplications, 7 additions, 4
 * inversions and a hash. Nothing is allocated between proofs. */
#include <openssl/ec.h>
#include <openssl/obj_mac.h>
#include <openssl/sha.h>
#include <stdbool.h>
#include <stdint.h>

#define POINT_SIZE ((size_t)33)
#define SCALAR_SIZE ((size_t)32)
#define SELECTION_SIZE (2 * POINT_SIZE + 4 * SCALAR_SIZE)

/* The first eight are hashed, in this order. */
enum {
    G,
    KEY,
    PAD,
    DATA,
    A0,
    B0,
    A1,
    B1,
    TERM,
    SHIFTED,
    MINUS_G,
    PADS,
    DATAS,
    POINT_COUNT
};
enum {
    CHALLENGE0,
    RESPONSE0,
    CHALLENGE1,
    RESPONSE1,
    STATED,
    HASHED,
    NUMBER_COUNT
};

typedef struct {
    EC_GROUP *group;
    BN_CTX *context;
    EC_POINT *points[POINT_COUNT];
    BIGNUM *numbers[NUMBER_COUNT];
} checker;

/* How many of the proofs are true, up to the first that is not. */
size_t paper_check(const uint8_t *key, const uint8_t *selections, size_t count);

static bool decode(checker *self, int point, const uint8_t *bytes) {
    return EC_POINT_oct2point(self->group, self->points[point], bytes, POINT_SIZE, self->context);
}

static bool add(checker *self, int sum, int one, int other) {
    EC_POINT **points = self->points;
    return EC_POINT_add(self->group, points[sum], points[one], points[other], self->context);
}

static bool multiply(checker *self, int product, int point, int number) {
    EC_POINT *result = self->points[product];
    const BIGNUM *scalar = self->numbers[number];
    return point == G ? EC_POINT_mul(self->group, result, scalar, NULL, NULL, self->context)
                      : EC_POINT_mul(self->group, result, NULL, self->points[point], scalar,
                                     self->context);
}

static bool recommit(checker *self, int commitment, int base, int image, int challenge) {
    return multiply(self, commitment, base, challenge + 1) &&
           multiply(self, TERM, image, challenge) &&
           EC_POINT_invert(self->group, self->points[TERM], self->context) &&
           add(self, commitment, commitment, TERM);
}

static bool challenge_is_right(checker *self) {
    uint8_t text[(B1 + 1) * POINT_SIZE];
    uint8_t digest[SHA256_DIGEST_LENGTH];
    for (size_t i = G; i <= B1; i++) {
        if (EC_POINT_point2oct(self->group, self->points[i], POINT_CONVERSION_COMPRESSED,
                               text + i * POINT_SIZE, POINT_SIZE, self->context) != POINT_SIZE) {
            return false;
        }
    }
    BIGNUM **numbers = self->numbers;
    const BIGNUM *order = EC_GROUP_get0_order(self->group);
    return BN_bin2bn(SHA256(text, sizeof text, digest), sizeof digest, numbers[HASHED]) != NULL &&
           BN_nnmod(numbers[HASHED], numbers[HASHED], order, self->context) &&
           BN_mod_add(numbers[STATED], numbers[CHALLENGE0], numbers[CHALLENGE1], order,
                      self->context) &&
           BN_cmp(numbers[STATED], numbers[HASHED]) == 0;
}

static bool is_proven(checker *self, const uint8_t *selection) {
    for (size_t i = CHALLENGE0; i <= RESPONSE1; i++) {
        const uint8_t *scalar = selection + 2 * POINT_SIZE + i * SCALAR_SIZE;
        if (BN_bin2bn(scalar, (int)SCALAR_SIZE, self->numbers[i]) == NULL) {
            return false;
        }
    }
    return decode(self, PAD, selection) && decode(self, DATA, selection + POINT_SIZE) &&
           add(self, PADS, PADS, PAD) && add(self, DATAS, DATAS, DATA) &&
           add(self, SHIFTED, DATA, MINUS_G) && recommit(self, A0, G, PAD, CHALLENGE0) &&
           recommit(self, B0, KEY, DATA, CHALLENGE0) && recommit(self, A1, G, PAD, CHALLENGE1) &&
           recommit(self, B1, KEY, SHIFTED, CHALLENGE1) && challenge_is_right(self);
}

static bool begin(checker *self, const uint8_t *key) {
    self->group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
    self->context = BN_CTX_new();
    bool is_ready = self->group != NULL && self->context != NULL;
    for (size_t i = 0; i < POINT_COUNT && is_ready; i++) {
        self->points[i] = EC_POINT_new(self->group);
        is_ready = self->points[i] != NULL;
    }
    for (size_t i = 0; i < NUMBER_COUNT && is_ready; i++) {
        self->numbers[i] = BN_new();
        is_ready = self->numbers[i] != NULL;
    }
    return is_ready && decode(self, KEY, key) &&
           EC_POINT_copy(self->points[G], EC_GROUP_get0_generator(self->group)) &&
           EC_POINT_copy(self->points[MINUS_G], self->points[G]) &&
           EC_POINT_invert(self->group, self->points[MINUS_G], self->context);
}

size_t paper_check(const uint8_t *key, const uint8_t *selections, size_t count) {
    checker self = {0};
    size_t proven = 0;
    if (begin(&self, key)) {
        while (proven < count && is_proven(&self, selections + proven * SELECTION_SIZE)) {
            proven++;
        }
    }
    for (size_t i = 0; i < POINT_COUNT; i++) {
        EC_POINT_free(self.points[i]);
    }
    for (size_t i = 0; i < NUMBER_COUNT; i++) {
        BN_free(self.numbers[i]);
    }
    BN_CTX_free(self.context);
    EC_GROUP_free(self.group);
    return proven;
}
