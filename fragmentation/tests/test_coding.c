/* The erasure code and the bytes on the wire. */
#include "../src/assembly.h"
#include "testing.h"

#include <string.h>

#define MTU FRAG_MIN_MTU

static bool add_symbol(frag_assembly *assembly, const uint8_t *message, uint8_t symbol) {
    uint8_t bytes[MTU];
    frag_data data = {.shape = assembly->shape, .symbol = symbol};
    frag_datagram parsed;
    size_t size = frag_wire_write_data(bytes, FRAG_KIND_DATA, &data, message);
    assert_true(frag_wire_parse(&parsed, bytes, size));
    return frag_assembly_add(assembly, &parsed.data);
}

TEST(any_n_different_symbols_in_any_order_restore_a_block_of_n) {
    uint8_t message[FRAG_BLOCK_FRAGMENTS * (MTU - FRAG_DATA_HEADER)];
    for (uint64_t trial = 0, seed = 0; trial < 1000; trial++) {
        frag_shape shape = frag_shape_for(1 + random_below(&seed, sizeof message), MTU);
        for (uint32_t i = 0; i < shape.size; i++) {
            message[i] = (uint8_t)random_below(&seed, 256);
        }
        frag_assembly *assembly = test_calloc(1, frag_assembly_size(shape));
        assembly->shape = shape;
        assembly->missing = shape.fragments;
        bool seen[256] = {false};
        while (assembly->missing > 0) {
            uint32_t symbol = random_below(&seed, 4) < trial % 5
                                  ? FRAG_FIRST_REPAIR + random_below(&seed, 256 - FRAG_FIRST_REPAIR)
                                  : random_below(&seed, shape.fragments);
            assert_int_equal(add_symbol(assembly, message, (uint8_t)symbol), !seen[symbol]);
            seen[symbol] = true;
        }
        assert_false(add_symbol(assembly, message, 255));
        assert_memory_equal(frag_assembly_message(assembly), message, shape.size);
        test_free(assembly);
    }
}

/* Repair symbol 16 of the one-byte message {1} is 1/16 in GF(256), which is 0xD8. */
static const uint8_t repair_datagram[] = {
    0x2B, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0, 0, 1, 0, 1, 0, 0, 16, 0xD8,
};

TEST(the_wire_format_does_not_drift) {
    frag_data data = {
        .lane = FRAG_LANE_BULK,
        .ticket = 0x01020304,
        .position = 0x05060708,
        .time_ms = 0x090A,
        .sequence = 0x0B0C0D0E,
        .shape = {1, 1},
        .symbol = 16,
    };
    uint8_t bytes[MTU];
    assert_int_equal(frag_wire_write_data(bytes, FRAG_KIND_DATA, &data, (const uint8_t[]){1}),
                     sizeof repair_datagram);
    assert_memory_equal(bytes, repair_datagram, sizeof repair_datagram);
}

TEST(fields_out_of_range_are_refused) {
    const struct {
        size_t place;
        uint8_t value;
    } changes[] = {
        {0, 0x4B}, /* version */
        {0, 0x33}, /* lane */
        {0, 0x2F}, /* kind */
        {17, 2},   /* a size that the payload does not match */
        {19, 0},   /* no fragments */
        {19, 2},   /* more fragments than the size can need */
        {21, 1},   /* block */
        {22, 1},   /* a fragment that the block does not have */
    };
    frag_datagram parsed;
    assert_true(frag_wire_parse(&parsed, repair_datagram, sizeof repair_datagram));
    for (size_t i = 0; i < COUNT(changes); i++) {
        uint8_t bytes[sizeof repair_datagram];
        memcpy(bytes, repair_datagram, sizeof bytes);
        bytes[changes[i].place] = changes[i].value;
        assert_false(frag_wire_parse(&parsed, bytes, sizeof bytes));
    }
    for (size_t size = 0; size < sizeof repair_datagram; size++) {
        assert_false(frag_wire_parse(&parsed, repair_datagram, size));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_n_different_symbols_in_any_order_restore_a_block_of_n),
        cmocka_unit_test(the_wire_format_does_not_drift),
        cmocka_unit_test(fields_out_of_range_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
