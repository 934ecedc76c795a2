#include "field_checks.h"
#include "lanes/curve_field.h"

#include <openssl/bn.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define NUMBERS ((size_t)24)

static BIGNUM *number_in(const field *a, size_t lane, BN_CTX *scratch) {
    BIGNUM *number = BN_CTX_get(scratch);
    for (size_t i = LIMBS; i-- > 0;) {
        assert_true(a->limbs[i][lane] <= LIMB_MASK);
        BN_lshift(number, number, LIMB_BITS);
        BN_add_word(number, a->limbs[i][lane]);
    }
    return number;
}

static void put_number(field *a, size_t lane, const BIGNUM *number) {
    for (size_t bit = 0; bit < RADIX_BITS; bit++) {
        a->limbs[bit / LIMB_BITS][lane] |= (uint64_t)BN_is_bit_set(number, (int)bit)
                                           << bit % LIMB_BITS;
    }
}

/* The ends of the range, the multiples of p within it, and full and empty limbs. */
static void choose_numbers(BIGNUM **numbers, BN_CTX *scratch) {
    static const int POWERS[] = {LIMB_BITS, 96, 192, 224, (LIMBS - 1) * LIMB_BITS, 256, 257};
    size_t count = 0;
    for (size_t i = 0; i < NUMBERS; i++) {
        numbers[i] = BN_CTX_get(scratch);
    }
    for (size_t i = 0; i < 14; i++, count++) {
        BN_set_bit(numbers[count], POWERS[i / 2]);
        BN_sub_word(numbers[count], i % 2);
    }
    for (size_t i = 1; i < 10; i++, count++) {
        BN_copy(numbers[count], BN_get0_nist_prime_256());
        BN_mul_word(numbers[count], i / 3);
        BN_add_word(numbers[count], i % 3);
        BN_sub_word(numbers[count], 1);
    }
    BN_set_word(numbers[count], 3);
    BN_lshift(numbers[count], numbers[count], 254);
}

/* found * 2^shift is `expected` modulo p, and found is below 3p. */
static void assert_lane(const field *found, size_t lane, int shift, const BIGNUM *expected,
                        BN_CTX *scratch) {
    BIGNUM *number = number_in(found, lane, scratch);
    BIGNUM *bound = BN_copy(BN_CTX_get(scratch), BN_get0_nist_prime_256());
    BN_mul_word(bound, 3);
    assert_true(BN_cmp(number, bound) < 0);
    BN_lshift(number, number, shift);
    BN_mod_sub(number, number, expected, BN_get0_nist_prime_256(), scratch);
    assert_true(BN_is_zero(number));
}

static BIGNUM *multiple(const BIGNUM *number, int factor, BN_CTX *scratch) {
    BIGNUM *result = BN_copy(BN_CTX_get(scratch), number);
    BN_mul_word(result, (BN_ULONG)(factor < 0 ? -factor : factor));
    BN_set_negative(result, factor < 0);
    return result;
}

static void check_pair(const field *a, const field *b, BN_CTX *scratch) {
    static const int FACTORS[][2] = {{8, 8}, {-8, -8}, {1, -8}, {1, -1}, {-1, 0}};
    field product;
    field square;
    field sums[5];
    uint8_t written[LANES][FIELD_SIZE];
    field_multiply(&product, a, b);
    field_square(&square, a);
    field_write(written, a);
    for (size_t i = 0; i < 5; i++) {
        field_mix(&sums[i], FACTORS[i][0], a, FACTORS[i][1], b);
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        BN_CTX_start(scratch);
        const BIGNUM *x = number_in(a, lane, scratch);
        const BIGNUM *y = number_in(b, lane, scratch);
        BIGNUM *expected = BN_CTX_get(scratch);
        BN_mul(expected, x, y, scratch);
        assert_lane(&product, lane, RADIX_BITS, expected, scratch);
        BN_sqr(expected, x, scratch);
        assert_lane(&square, lane, RADIX_BITS, expected, scratch);
        for (size_t i = 0; i < 5; i++) {
            BN_add(expected, multiple(x, FACTORS[i][0], scratch),
                   multiple(y, FACTORS[i][1], scratch));
            assert_lane(&sums[i], lane, 0, expected, scratch);
        }
        BN_bin2bn(written[lane], FIELD_SIZE, expected);
        assert_true(BN_cmp(expected, BN_get0_nist_prime_256()) < 0);
        BN_lshift(expected, expected, RADIX_BITS);
        assert_lane(a, lane, 0, expected, scratch);
        BN_CTX_end(scratch);
    }
}

void FOR_KERNEL(check_field)(void) {
    BN_CTX *scratch = BN_CTX_new();
    BIGNUM *numbers[NUMBERS];
    BN_CTX_start(scratch);
    choose_numbers(numbers, scratch);
    for (size_t first = 0; first < NUMBERS; first++) {
        for (size_t second = 0; second < NUMBERS; second += LANES) {
            field a = {0};
            field b = {0};
            for (size_t lane = 0; lane < LANES; lane++) {
                put_number(&a, lane, numbers[(first + lane) % NUMBERS]);
                put_number(&b, lane, numbers[second + lane]);
            }
            check_pair(&a, &b, scratch);
        }
    }
    BN_CTX_end(scratch);
    BN_CTX_free(scratch);
}
