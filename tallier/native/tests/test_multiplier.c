/* Holds each kernel's multiplication against OpenSSL's plain one, where it carries the most. */
#include "queue.h"

#include <openssl/bn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define SIZE POWERS_ELEMENT_SIZE
#define NUMBERS ((size_t)19)

typedef struct {
    queue work;
    BN_CTX *scratch;
    BIGNUM *modulus;
    BIGNUM *radix_inverse;
    /* Each number in both forms. The last NUMBERS are for products. */
    residue **residues;
    BIGNUM *plain[2 * NUMBERS];
} bench;

static void fill(uint8_t *bytes, uint32_t state) {
    for (size_t i = 0; i < SIZE; i++) {
        state = state * 1664525U + 1013904223U;
        bytes[i] = (uint8_t)(state >> 24);
    }
}

static void give_the_form(uint8_t *modulus) {
    modulus[0] = 0xFF;
    memset(modulus + SIZE - POWERS_LOW_ONES_SIZE, 0xFF, POWERS_LOW_ONES_SIZE);
}

/* Runs of ones and of zeros in turn, from the low end. */
static void stripe(BIGNUM *number, int run_bits, int first_run) {
    for (int bit = 0; bit < 8 * (int)SIZE - 1; bit++) {
        if (bit / run_bits % 2 == first_run) {
            BN_set_bit(number, bit);
        }
    }
}

static void choose_numbers(BIGNUM **numbers, const BIGNUM *modulus) {
    /* A limb of each kernel, Karatsuba's quarters and halves, and the whole. */
    static const int RUNS[] = {28, 52, 37 * 28, 74 * 28, 4095};
    for (size_t i = 0; i < 10; i++) {
        stripe(numbers[i], RUNS[i / 2], (int)(i % 2));
    }
    /* With p, every digit of the reduction is all ones. */
    for (size_t less = 0; less < 3; less++) {
        BN_copy(numbers[10 + less], modulus);
        BN_sub_word(numbers[10 + less], less);
    }
    BN_one(numbers[13]);
    BN_set_bit(numbers[14], 4095);
    BN_rshift1(numbers[15], modulus);
    for (size_t i = 16; i < NUMBERS; i++) {
        uint8_t bytes[SIZE];
        fill(bytes, (uint32_t)i);
        bytes[0] = 0xFE;
        BN_bin2bn(bytes, SIZE, numbers[i]);
    }
}

static void multiply_both(bench *self, size_t product, size_t left, size_t right) {
    BIGNUM *plain = self->plain[product];
    queue_multiply(&self->work, self->residues[product], self->residues[left],
                   self->residues[right]);
    BN_mod_mul(plain, self->plain[left], self->plain[right], self->modulus, self->scratch);
    BN_mod_mul(plain, plain, self->radix_inverse, self->modulus, self->scratch);
}

static void assert_products_agree(bench *self) {
    for (size_t i = NUMBERS; i < 2 * NUMBERS; i++) {
        uint8_t found[SIZE];
        uint8_t expected[SIZE];
        queue_write(&self->work, found, self->residues[i]);
        assert_true(self->work.ok);
        BN_bn2binpad(self->plain[i], expected, SIZE);
        assert_memory_equal(found, expected, SIZE);
    }
}

/* Products as factors, which are not fully reduced, and which may still be waiting. They start from
 * the random numbers, since a zero would spread to all. */
static void check_chains(bench *self) {
    uint8_t picks[SIZE];
    fill(picks, 7);
    for (size_t i = 0; i < NUMBERS; i++) {
        multiply_both(self, NUMBERS + i, NUMBERS - 1 - i % 3, NUMBERS + i - 1);
    }
    for (size_t i = 0; i + 2 < SIZE; i += 3) {
        multiply_both(self, NUMBERS + picks[i] % NUMBERS, NUMBERS + picks[i + 1] % NUMBERS,
                      NUMBERS + picks[i + 2] % NUMBERS);
    }
    assert_products_agree(self);
    assert_false(BN_is_zero(self->plain[NUMBERS]));
}

static void check_modulus(kernel which, const uint8_t *modulus) {
    bench self = {.work = queue_open(which, modulus), .scratch = BN_CTX_new()};
    self.residues = queue_residues_new(&self.work, 2 * NUMBERS);
    assert_non_null(self.residues);
    BN_CTX_start(self.scratch);
    self.modulus = BN_bin2bn(modulus, SIZE, BN_CTX_get(self.scratch));
    self.radix_inverse = BN_CTX_get(self.scratch);
    BN_set_bit(self.radix_inverse, (int)powers_radix_bits(which));
    BN_mod_inverse(self.radix_inverse, self.radix_inverse, self.modulus, self.scratch);
    for (size_t i = 0; i < 2 * NUMBERS; i++) {
        self.plain[i] = BN_CTX_get(self.scratch);
    }
    choose_numbers(self.plain, self.modulus);
    for (size_t i = 0; i < NUMBERS; i++) {
        uint8_t bytes[SIZE];
        BN_bn2binpad(self.plain[i], bytes, SIZE);
        queue_read(&self.work, self.residues[i], bytes);
    }
    /* Every pair, with unlike numbers in neighbouring lanes. */
    for (size_t shift = 0; shift < NUMBERS; shift++) {
        for (size_t i = 0; i < NUMBERS; i++) {
            multiply_both(&self, NUMBERS + i, i, (i + shift) % NUMBERS);
        }
        assert_products_agree(&self);
    }
    check_chains(&self);
    queue_residues_free(&self.work, self.residues, 2 * NUMBERS);
    assert_true(queue_close(&self.work));
    BN_CTX_end(self.scratch);
    BN_CTX_free(self.scratch);
}

static bool is_taken(kernel which, const uint8_t *modulus) {
    queue work = queue_open(which, modulus);
    return queue_close(&work);
}

static kernel kernel_of(void **state) {
    kernel which = *(const kernel *)*state;
    if (!kernel_is_usable(which)) {
        skip();
    }
    return which;
}

static void products_are_right(void **state) {
    kernel which = kernel_of(state);
    uint8_t modulus[SIZE] = {0};
    give_the_form(modulus);
    check_modulus(which, modulus);
    fill(modulus, 1);
    give_the_form(modulus);
    check_modulus(which, modulus);
}

/* Modulo 2^4096 - 2^256 - 1, a column of 28-bit limbs could overflow. */
static void the_heaviest_modulus_that_is_taken_does_not_overflow(void **state) {
    kernel which = kernel_of(state);
    uint8_t modulus[SIZE];
    memset(modulus, 0xFF, SIZE);
    modulus[SIZE - POWERS_LOW_ONES_SIZE - 1] = 0xFE;
    assert_true(is_taken(which, modulus) == (which != KERNEL_AVX2));
    for (size_t i = 1; !is_taken(which, modulus); i++) {
        modulus[i] = 0;
    }
    check_modulus(which, modulus);
}

static void a_modulus_of_another_form_is_refused(void **state) {
    kernel which = kernel_of(state);
    const size_t places[] = {0, SIZE - POWERS_LOW_ONES_SIZE, SIZE - 1};
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++) {
        uint8_t modulus[SIZE] = {0};
        give_the_form(modulus);
        assert_false(is_taken(KERNEL_COUNT, modulus));
        modulus[places[i]] = 0x7F;
        assert_false(is_taken(which, modulus));
    }
}

int main(void) {
    int failures = 0;
    for (kernel which = 0; which < KERNEL_COUNT; which++) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(products_are_right, &which),
            cmocka_unit_test_prestate(the_heaviest_modulus_that_is_taken_does_not_overflow, &which),
            cmocka_unit_test_prestate(a_modulus_of_another_form_is_refused, &which),
        };
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
