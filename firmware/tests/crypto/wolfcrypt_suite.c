#include "wolfcrypt_suite.h"

#include <stdlib.h>

#include "crypto/standard_suite.h"

#define SIZE BM_ELEMENT_MAX_SIZE

static mp_int prime;
static mp_int generator;
static mp_int prepared;

static void must(int status) {
    if (status != MP_OKAY) {
        abort();
    }
}

void load_bytes(mp_int *out, const uint8_t *bytes, word32 size) {
    must(mp_init(out));
    must(mp_read_unsigned_bin(out, bytes, size));
}

void load_residue(mp_int *out, const bm_residue *residue) {
    uint8_t bytes[SIZE];
    bm_words_to_bytes(bytes, residue->words, BM_MODP_MAX_WORDS);
    load_bytes(out, bytes, SIZE);
}

void store_residue(bm_residue *out, mp_int *value) {
    uint8_t bytes[SIZE];
    must(mp_to_unsigned_bin_len(value, bytes, SIZE));
    bm_words_from_bytes(out->words, bytes, BM_MODP_MAX_WORDS);
}

static void power(uint8_t *out, mp_int *base, const uint8_t *scalar) {
    mp_int exponent;
    mp_int result;
    load_bytes(&exponent, scalar, BM_SCALAR_SIZE);
    must(mp_init(&result));
    must(mp_exptmod(base, &exponent, &prime, &result));
    must(mp_to_unsigned_bin_len(&result, out, SIZE));
}

static void generator_power(bm_crypto *crypto, uint8_t *out, const uint8_t *exponent) {
    (void)crypto;
    power(out, &generator, exponent);
}

static bool prepare_base(bm_crypto *crypto, const uint8_t *base) {
    (void)crypto;
    load_bytes(&prepared, base, SIZE);
    return true;
}

static void base_power(bm_crypto *crypto, uint8_t *out, const uint8_t *exponent) {
    (void)crypto;
    power(out, &prepared, exponent);
}

static bool accumulate(bm_crypto *crypto, uint8_t *element, uint32_t exponent,
                       const uint8_t *factor) {
    (void)crypto;
    mp_int value;
    mp_int operand;
    load_bytes(&value, element, SIZE);
    if (exponent > 1) {
        must(mp_init(&operand));
        must(mp_set_int(&operand, exponent));
        must(mp_exptmod(&value, &operand, &prime, &value));
    }
    load_bytes(&operand, factor, SIZE);
    must(mp_mulmod(&value, &operand, &prime, &value));
    must(mp_to_unsigned_bin_len(&value, element, SIZE));
    return true;
}

void use_wolfcrypt_suite(bm_crypto *crypto) {
    static bm_group_operations operations;
    static bm_suite suite;
    load_residue(&prime, &bm_standard_group.prime);
    load_residue(&generator, &bm_standard_group.generator);
    operations = bm_modp_operations;
    operations.generator_power = generator_power;
    operations.prepare_base = prepare_base;
    operations.base_power = base_power;
    operations.accumulate = accumulate;
    suite = bm_standard_suite;
    suite.operations = &operations;
    crypto->suite = &suite;
}
