#include "elgamal.h"

#include <stdlib.h>

#include "crypto/workspace.h"

/* These calls fail only for want of memory. */
static void must(bool succeeded) {
    if (!succeeded) {
        abort();
    }
}

static BIGNUM *number_of(const sim_group *group, uint32_t value) {
    BIGNUM *number = BN_CTX_get(group->scratch);
    must(number != NULL && BN_set_word(number, value));
    return number;
}

static BIGNUM *number_from(const sim_group *group, const uint8_t *bytes, size_t size) {
    BIGNUM *number = number_of(group, 0);
    must(BN_bin2bn(bytes, (int)size, number) != NULL);
    return number;
}

/* product = product * base^exponent */
static void multiply_by_power(const sim_group *group, BIGNUM *product, const BIGNUM *base,
                              const BIGNUM *exponent) {
    BIGNUM *power = number_of(group, 0);
    must(BN_mod_exp(power, base, exponent, group->prime, group->scratch) &&
         BN_mod_mul(product, product, power, group->prime, group->scratch));
}

sim_group sim_group_open(pb_Suite suite) {
    const bm_suite *theirs = suite == pb_SUITE_TEST ? &bm_toy_suite : &bm_standard_suite;
    const bm_modp_group *constants = theirs->parameters;
    sim_group group = {.element_size = theirs->element_size, .scratch = BN_CTX_new()};
    must(group.scratch != NULL);
    BN_CTX_start(group.scratch);
    uint8_t bytes[BM_ELEMENT_MAX_SIZE];
    bm_words_to_bytes(bytes, constants->prime.words, constants->words);
    group.prime = number_from(&group, bytes, group.element_size);

    /* q = 2^256 - 189, and g = 2^((p - 1) / q). */
    BIGNUM *cofactor = number_of(&group, 0);
    group.order = number_of(&group, 0);
    group.generator = number_of(&group, 1);
    must(BN_set_bit(group.order, 256) && BN_sub_word(group.order, 189) &&
         BN_div(cofactor, NULL, group.prime, group.order, group.scratch));
    multiply_by_power(&group, group.generator, number_of(&group, 2), cofactor);
    return group;
}

void sim_group_close(sim_group *group) {
    BN_CTX_end(group->scratch);
    BN_CTX_free(group->scratch);
}

sim_ciphertext sim_encrypt(const sim_group *group, const uint8_t *key, uint32_t votes,
                           sim_random *random) {
    uint8_t nonce_bytes[BM_SCALAR_SIZE];
    sim_fill(random, nonce_bytes, sizeof nonce_bytes);
    BN_CTX_start(group->scratch);
    const BIGNUM *nonce = number_from(group, nonce_bytes, sizeof nonce_bytes);
    BIGNUM *pad = number_of(group, 1);
    BIGNUM *data = number_of(group, 1);
    multiply_by_power(group, pad, group->generator, nonce);
    multiply_by_power(group, data, group->generator, number_of(group, votes));
    multiply_by_power(group, data, number_from(group, key, group->element_size), nonce);

    sim_ciphertext ciphertext = {{0}, {0}};
    must(BN_bn2binpad(pad, ciphertext.pad, (int)group->element_size) > 0 &&
         BN_bn2binpad(data, ciphertext.data, (int)group->element_size) > 0);
    BN_CTX_end(group->scratch);
    return ciphertext;
}

static bool is_present(const sim_shares *shares, uint32_t guardian) {
    return (shares->present >> guardian & 1U) != 0;
}

/* The product, over the other guardians j who are present, of j / (j - guardian). */
static BIGNUM *lagrange_weight(const sim_group *group, const sim_shares *shares,
                               uint32_t guardian) {
    BIGNUM *above = number_of(group, 1);
    BIGNUM *below = number_of(group, 1);
    for (uint32_t other = 1; other <= BM_MAX_GUARDIANS; other++) {
        if (other != guardian && is_present(shares, other)) {
            BIGNUM *difference = number_of(group, other);
            must(BN_mul_word(above, other) && BN_sub_word(difference, guardian) &&
                 BN_mod_mul(below, below, difference, group->order, group->scratch));
        }
    }
    BIGNUM *weight = number_of(group, 0);
    must(BN_mod_inverse(weight, below, group->order, group->scratch) != NULL &&
         BN_mod_mul(weight, weight, above, group->order, group->scratch));
    return weight;
}

static void multiply_by_shares_of(const sim_group *group, BIGNUM *product, const sim_shares *shares,
                                  uint32_t guardian, uint32_t guardians) {
    const BIGNUM *weight = lagrange_weight(group, shares, guardian);
    for (uint32_t dealer = 1; dealer <= guardians; dealer++) {
        if (dealer == guardian || !is_present(shares, dealer)) {
            const uint8_t *share = shares->values[guardian][dealer];
            multiply_by_power(group, product, number_from(group, share, group->element_size),
                              dealer == guardian ? BN_value_one() : weight);
        }
    }
}

uint32_t sim_decrypt(const sim_group *group, const sim_ciphertext *ciphertext,
                     const sim_shares *shares, uint32_t guardians) {
    BN_CTX_start(group->scratch);
    BIGNUM *guess = number_of(group, 1);
    for (uint32_t guardian = 1; guardian <= guardians; guardian++) {
        if (is_present(shares, guardian)) {
            multiply_by_shares_of(group, guess, shares, guardian, guardians);
        }
    }
    /* data = g^votes * the product of the shares. */
    const BIGNUM *data = number_from(group, ciphertext->data, group->element_size);
    uint32_t votes = 0;
    for (; votes <= SIM_MOST_VOTES && BN_cmp(guess, data) != 0; votes++) {
        must(BN_mod_mul(guess, guess, group->generator, group->prime, group->scratch));
    }
    BN_CTX_end(group->scratch);
    return votes;
}
