/* What suite.h promises its callers, in each suite. test_against_library.py checks the values. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "crypto/scalar.h"
#include "fixture.h"

static fixture f;
static uint32_t suite;
static bm_crypto *const crypto = &f.crypto;

typedef struct {
    uint8_t secret_key[BM_SCALAR_SIZE];
    uint8_t value[BM_SCALAR_SIZE];
    uint8_t pad[BM_ELEMENT_MAX_SIZE];
    uint8_t sealed[BM_SCALAR_SIZE];
    uint8_t opened[BM_SCALAR_SIZE];
    bm_binding binding;
} backup;

static int start(void **state) {
    (void)state;
    return fixture_start(&f, suite, NULL).passed && fixture_announce(&f) ? 0 : -1;
}

/* The recipient borrows the dealer's key, which saves making another. */
static void deal(backup *b, uint32_t evaluated_at) {
    b->binding = fixture_binding(&f, RECIPIENT);
    bm_coefficient(crypto, b->secret_key, f.dealer_seed, 0);
    bm_polynomial_at(crypto, b->value, f.dealer_seed, QUORUM, evaluated_at);
    assert_int_equal(
        bm_backup_seal(crypto, b->pad, b->sealed, b->value, f.commitments[0], &b->binding),
        BM_GOOD);
}

/* Half of all changes to a point's x give another point, so a point loses its prefix. */
static void spoil(uint8_t *element) {
    element[suite == BM_SUITE_P256 ? 0 : 9] ^= 4;
}

static bm_verdict open_backup(backup *b) {
    return bm_backup_open(crypto, b->opened, b->pad, b->sealed, b->secret_key, QUORUM, &f.reader,
                          &b->binding);
}

static void proofs_hold_until_any_part_changes(void **state) {
    (void)state;
    const bm_binding binding = fixture_binding(&f, 0);
    bm_proof proof = f.proofs[0];
    assert_int_equal(bm_coefficient_check(crypto, f.commitments[0], &proof, &binding), BM_GOOD);
    assert_int_equal(bm_coefficient_check(crypto, f.commitments[1], &proof, &binding), BM_WRONG);
    proof.response[31] ^= 1;
    assert_int_equal(bm_coefficient_check(crypto, f.commitments[0], &proof, &binding), BM_WRONG);
    proof = f.proofs[0];
    proof.challenge[0] ^= 1;
    assert_int_equal(bm_coefficient_check(crypto, f.commitments[0], &proof, &binding), BM_WRONG);
    assert_true(f.yields > 0);
}

static void the_identity_is_a_pad_but_not_a_key(void **state) {
    (void)state;
    const size_t size = bm_element_size(crypto);
    uint8_t one[BM_ELEMENT_MAX_SIZE] = {0};
    uint8_t share[BM_ELEMENT_MAX_SIZE];
    backup b = {.binding = fixture_binding(&f, 0), .secret_key = {7}};
    bm_proof proof;
    one[size - 1] = suite == BM_SUITE_P256 ? 0 : 1;
    assert_int_equal(bm_coefficient_check(crypto, one, &f.proofs[0], &b.binding), BM_OUTSIDE_GROUP);
    assert_int_equal(bm_backup_seal(crypto, b.pad, b.sealed, b.value, one, &b.binding),
                     BM_OUTSIDE_GROUP);
    assert_int_equal(bm_decrypt_begin(crypto, one, one), BM_GOOD);
    assert_int_equal(
        bm_decrypt_share(crypto, share, &proof, b.secret_key, f.charter_digest, &b.binding),
        BM_GOOD);
    assert_memory_equal(share, one, size);
}

static void a_backup_opens_only_as_it_was_dealt(void **state) {
    (void)state;
    static const uint8_t nothing[BM_SCALAR_SIZE];
    backup b;
    deal(&b, RECIPIENT);
    assert_int_equal(open_backup(&b), BM_GOOD);
    assert_memory_equal(b.opened, b.value, sizeof b.value);
    f.charter_digest[0] ^= 1;
    assert_int_equal(open_backup(&b), BM_WRONG);

    deal(&b, RECIPIENT + 1);
    assert_int_equal(open_backup(&b), BM_WRONG);
    assert_memory_equal(b.opened, nothing, sizeof nothing);
    spoil(b.pad);
    assert_int_equal(open_backup(&b), BM_OUTSIDE_GROUP);
}

static void our_own_trouble_accuses_no_one(void **state) {
    (void)state;
    backup b;
    bm_proof proof;
    deal(&b, RECIPIENT);
    f.flash_fails = true;
    assert_int_equal(open_backup(&b), BM_BROKEN);
    assert_int_equal(
        bm_election_key(crypto, b.pad, b.opened, 2, QUORUM, f.charter_digest, &f.reader),
        BM_BROKEN);

    f.random_fails = true;
    assert_int_equal(bm_coefficient_prove(crypto, b.pad, &proof, b.value, &b.binding), BM_BROKEN);
    assert_int_equal(bm_backup_seal(crypto, b.pad, b.sealed, b.value, f.commitments[0], &b.binding),
                     BM_BROKEN);
    assert_int_equal(bm_drill_prove(crypto, &proof, b.value, f.charter_digest, &b.binding),
                     BM_BROKEN);
    assert_int_equal(bm_decrypt_begin(crypto, f.commitments[0], f.commitments[1]), BM_GOOD);
    assert_int_equal(bm_decrypt_share(crypto, b.pad, &proof, b.value, f.charter_digest, &b.binding),
                     BM_BROKEN);
}

static void no_share_is_made_of_a_base_that_was_not_accepted_for_it(void **state) {
    (void)state;
    backup b;
    bm_proof proof;
    assert_int_equal(bm_decrypt_begin(crypto, f.commitments[0], f.commitments[1]), BM_GOOD);
    deal(&b, RECIPIENT);
    assert_int_equal(bm_decrypt_share(crypto, b.pad, &proof, b.value, f.charter_digest, &b.binding),
                     BM_BROKEN);

    assert_int_equal(bm_decrypt_begin(crypto, f.commitments[0], f.commitments[1]), BM_GOOD);
    spoil(b.pad);
    assert_int_equal(bm_decrypt_begin(crypto, b.pad, f.commitments[1]), BM_OUTSIDE_GROUP);
    assert_int_equal(bm_decrypt_share(crypto, b.pad, &proof, b.value, f.charter_digest, &b.binding),
                     BM_BROKEN);
}

/* Proves a share, and recovers the nonce as response - challenge * secret. */
static void share_nonce(uint8_t *nonce, size_t pad, size_t data, const uint8_t *extended_hash,
                        uint8_t secret_byte) {
    const bm_binding binding = fixture_binding(&f, DEALER);
    const uint8_t secret[BM_SCALAR_SIZE] = {secret_byte};
    uint8_t share[BM_ELEMENT_MAX_SIZE];
    bm_proof proof;
    assert_int_equal(bm_decrypt_begin(crypto, f.commitments[pad], f.commitments[data]), BM_GOOD);
    assert_int_equal(bm_decrypt_share(crypto, share, &proof, secret, extended_hash, &binding),
                     BM_GOOD);
    bm_scalar_negate(nonce, proof.challenge);
    bm_scalar_multiply_add(nonce, nonce, secret, proof.response);
}

static void a_stuck_generator_never_gives_two_statements_one_nonce(void **state) {
    (void)state;
    uint8_t first[BM_SCALAR_SIZE];
    uint8_t other[BM_SCALAR_SIZE];
    f.random_is_stuck = true;
    share_nonce(first, 0, 1, f.charter_digest, 1);
    share_nonce(other, 0, 1, f.charter_digest, 1);
    assert_memory_equal(first, other, sizeof first);
    share_nonce(other, 2, 1, f.charter_digest, 1);
    assert_memory_not_equal(first, other, sizeof first);
    share_nonce(other, 0, 2, f.charter_digest, 1);
    assert_memory_not_equal(first, other, sizeof first);
    share_nonce(other, 0, 1, f.dealer_seed, 1);
    assert_memory_not_equal(first, other, sizeof first);
    share_nonce(other, 0, 1, f.charter_digest, 2);
    assert_memory_not_equal(first, other, sizeof first);

    f.random_is_stuck = false;
    share_nonce(other, 0, 1, f.charter_digest, 1);
    assert_memory_not_equal(first, other, sizeof first);
}

static void a_signature_holds_for_one_key_and_digest(void **state) {
    (void)state;
    uint8_t key[BM_IDENTITY_KEY_SIZE];
    uint8_t other_key[BM_IDENTITY_KEY_SIZE];
    uint8_t signature[BM_SIGNATURE_SIZE];
    assert_true(bm_identity_key(key, f.dealer_seed));
    assert_true(bm_identity_key(other_key, f.charter_digest));
    assert_true(bm_sign(signature, f.dealer_seed, key, f.charter_digest));
    assert_true(bm_signature_holds(signature, key, f.charter_digest));
    assert_false(bm_signature_holds(signature, other_key, f.charter_digest));
    assert_false(bm_signature_holds(signature, key, f.dealer_seed));
}

/* From the sanitizers' runtime, which sees wolfSSL's allocations as well as ours. */
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));
static volatile size_t allocations;

static void count_allocation(const volatile void *block, size_t size) {
    (void)block;
    (void)size;
    allocations++;
}

static void ignore_free(const volatile void *block) {
    (void)block;
}

static void nothing_uses_the_heap(void **state) {
    if (suite == BM_SUITE_P256) {
        skip(); /* The distribution's curve code allocates. The emulated board has no allocator. */
    }
    assert_true(__sanitizer_install_malloc_and_free_hooks(count_allocation, ignore_free));
    allocations = 0;
    assert_true(fixture_announce(&f));
    proofs_hold_until_any_part_changes(state);
    a_backup_opens_only_as_it_was_dealt(state);
    the_identity_is_a_pad_but_not_a_key(state);
    a_signature_holds_for_one_key_and_digest(state);
    assert_int_equal(allocations, 0);

    test_free(test_malloc(1));
    assert_int_not_equal(allocations, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(proofs_hold_until_any_part_changes, start),
        cmocka_unit_test_setup(the_identity_is_a_pad_but_not_a_key, start),
        cmocka_unit_test_setup(a_backup_opens_only_as_it_was_dealt, start),
        cmocka_unit_test_setup(our_own_trouble_accuses_no_one, start),
        cmocka_unit_test_setup(no_share_is_made_of_a_base_that_was_not_accepted_for_it, start),
        cmocka_unit_test_setup(a_stuck_generator_never_gives_two_statements_one_nonce, start),
        cmocka_unit_test_setup(a_signature_holds_for_one_key_and_digest, start),
        cmocka_unit_test_setup(nothing_uses_the_heap, start),
    };
    suite = BM_SUITE_STANDARD;
    int failures = cmocka_run_group_tests_name("standard", tests, NULL, NULL);
    suite = BM_SUITE_P256;
    failures += cmocka_run_group_tests_name("p256", tests, NULL, NULL);
    suite = BM_SUITE_TOY;
    return failures + cmocka_run_group_tests_name("toy", tests, NULL, NULL);
}
