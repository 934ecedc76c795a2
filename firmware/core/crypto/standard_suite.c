#include "standard_suite.h"

#include "electionguard_hash.h"
#include "scalar.h"
#include "workspace.h"

static bm_modp_workspace *begin(bm_crypto *crypto) {
    bm_modp_workspace *work = &crypto->group.modp;
    bm_modp_begin(&work->modp, crypto->suite->parameters, &crypto->hooks);
    return work;
}

static void end(bm_modp_workspace *work) {
    bm_wipe(&work->value, sizeof work->value);
    bm_modp_end(&work->modp);
}

/* Takes a public number, and only if it is below p. */
static bool decode(const bm_modp_workspace *work, bm_residue *out, const uint8_t *element) {
    const bm_modp_group *group = work->modp.group;
    bm_words_from_bytes(out->words, element, group->words);
    size_t top = group->words - 1;
    while (top > 0 && out->words[top] == group->prime.words[top]) {
        top--;
    }
    return out->words[top] < group->prime.words[top];
}

static void encode(const bm_modp_workspace *work, uint8_t *element) {
    bm_words_to_bytes(element, work->value.words, work->modp.group->words);
}

static bool is_identity(const bm_crypto *crypto, const uint8_t *element) {
    const size_t last = bm_element_size(crypto) - 1;
    for (size_t i = 0; i < last; i++) {
        if (element[i] != 0) {
            return false;
        }
    }
    return element[last] == 1;
}

static void generator_power(bm_crypto *crypto, uint8_t *out, const uint8_t *exponent) {
    bm_modp_workspace *work = begin(crypto);
    bm_power_of_generator(&work->modp, &work->powers, &work->value, exponent);
    bm_modp_from_montgomery(&work->modp, &work->value);
    encode(work, out);
    end(work);
}

static bool prepare_base(bm_crypto *crypto, const uint8_t *base) {
    bm_modp_workspace *work = begin(crypto);
    bool member = decode(work, &work->value, base) &&
                  bm_powers_prepare(&work->modp, &work->powers, &work->value);
    end(work);
    return member;
}

static void base_power(bm_crypto *crypto, uint8_t *out, const uint8_t *exponent) {
    bm_modp_workspace *work = begin(crypto);
    bm_power_of_base(&work->modp, &work->powers, &work->value, exponent);
    encode(work, out);
    end(work);
}

static bool accumulate(bm_crypto *crypto, uint8_t *element, uint32_t exponent,
                       const uint8_t *factor) {
    bm_modp_workspace *work = begin(crypto);
    bm_residue *plain_factor = &work->powers.running;
    bool valid = decode(work, &work->value, element) && decode(work, plain_factor, factor);
    if (valid) {
        bm_modp_to_montgomery(&work->modp, &work->value);
        bm_power_small(&work->modp, &work->powers, &work->value, exponent);
        bm_modp_multiply(&work->modp, &work->value, &work->value, plain_factor);
        encode(work, element);
    }
    end(work);
    return valid;
}

const bm_group_operations bm_modp_operations = {
    .reduce = bm_scalar_reduce,
    .negate = bm_scalar_negate,
    .multiply_add = bm_scalar_multiply_add,
    .is_identity = is_identity,
    .generator_power = generator_power,
    .prepare_base = prepare_base,
    .base_power = base_power,
    .accumulate = accumulate,
    .coefficient_challenge = bm_electionguard_coefficient_challenge,
    .share_challenge = bm_electionguard_share_challenge,
    .extended_hash = bm_electionguard_extended_hash,
};

const bm_suite bm_standard_suite = {
    .number = BM_SUITE_STANDARD,
    .element_size = 512,
    .operations = &bm_modp_operations,
    .parameters = &bm_standard_group,
};
