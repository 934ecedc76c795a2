/* The datagram, the serial frame and the duplicate cache, each alone. */
#include "network.h"

#include <string.h>

static void a_datagram_has_the_documented_bytes(void **state) {
    (void)state;
    const uint8_t tagged[] = {1,   1,   9,   0,   0, 0, 16, 0, 0,   0,  1,
                              0xA, 0xB, 0xC, 0xD, 0, 0, 1,  2, 'h', 'i'};
    /* From Python's hmac module. */
    const uint8_t tag[] = {0x77, 0xD6, 0x8E, 0x4C, 0xD9, 0x93, 0xD4, 0x14};
    const mesh_datagram datagram = {
        {MESH_KIND_DATA, 9, 16, MESH_TALLIER, 0x0A0B0C0D, 258}, (const uint8_t *)"hi", 2};
    uint8_t bytes[64];
    assert_int_equal(mesh_datagram_seal(bytes, &datagram, link_key), sizeof tagged + sizeof tag);
    assert_memory_equal(bytes, tagged, sizeof tagged);
    assert_memory_equal(bytes + sizeof tagged, tag, sizeof tag);
}

/* Counts the frames in `bytes`, and requires each to be `expected`. */
static unsigned read_frames(mesh_frame_reader *reader, const uint8_t *bytes, size_t size,
                            const mesh_frame *expected) {
    unsigned count = 0;
    for (size_t i = 0; i < size; i++) {
        mesh_frame frame;
        if (mesh_frame_read(reader, &frame, bytes[i]) == MESH_FRAME_READY) {
            assert_int_equal(frame.kind, expected->kind);
            assert_int_equal(frame.source, expected->source);
            assert_int_equal(frame.destination, expected->destination);
            assert_int_equal(frame.size, expected->size);
            assert_memory_equal(frame.payload, expected->payload, frame.size);
            count++;
        }
    }
    return count;
}

static void frames_of_every_size_come_back(void **state) {
    (void)state;
    const uint8_t masks[] = {0x00, 0x01, 0xFF};
    mesh_frame_reader reader = {0};
    uint8_t payload[MESH_MAX_PAYLOAD];
    uint8_t bytes[MESH_FRAME_MAX_SIZE];
    for (size_t size = 0; size <= MESH_MAX_PAYLOAD; size++) {
        for (size_t i = 0; i < sizeof masks; i++) {
            memset(payload, masks[i], size);
            const mesh_frame frame = {MESH_FRAME_DATA, 0x11111111, FRAG_EVERYONE, payload, size};
            size_t written = mesh_frame_write(bytes, &frame);
            assert_null(memchr(bytes + 1, 0, written - 2));
            assert_int_equal(read_frames(&reader, bytes, written, &frame), 1);
        }
    }
}

static void damage_costs_only_the_frame_that_it_hits(void **state) {
    (void)state;
    static const uint8_t boot_text[] = "rst:0x1 (POWERON_RESET),boot:0x13\r\n";
    uint8_t payload[300];
    for (size_t i = 0; i < sizeof payload; i++) {
        payload[i] = (uint8_t)next_random();
    }
    const mesh_frame frame = {MESH_FRAME_DATA, 16, MESH_TALLIER, payload, sizeof payload};
    uint8_t bytes[MESH_FRAME_MAX_SIZE];
    size_t size = mesh_frame_write(bytes, &frame);
    mesh_frame_reader reader = {0};
    for (size_t at = 1; at < size - 1; at++) {
        unsigned count = read_frames(&reader, bytes, at, &frame);
        count += read_frames(&reader, boot_text, sizeof boot_text - 1, &frame);
        count += read_frames(&reader, bytes + at, size - at, &frame);
        count += read_frames(&reader, bytes, at, &frame);
        count += read_frames(&reader, bytes + at + 1, size - at - 1, &frame);
        assert_int_equal(count, 0);

        read_frames(&reader, bytes, at, &frame);
        assert_int_equal(read_frames(&reader, bytes, size, &frame), 1);
    }
    for (int i = 0; i < 100; i++) {
        read_frames(&reader, boot_text, sizeof boot_text - 1, &frame);
    }
    assert_int_equal(read_frames(&reader, bytes, size, &frame), 1);
}

static bool admits(mesh_duplicates *cache, frag_address source, uint32_t boot, uint32_t sequence) {
    return mesh_duplicates_admit(
        cache, &(mesh_header){.source = source, .boot_id = boot, .sequence = sequence});
}

static void reordered_datagrams_pass_once_even_across_the_wrap(void **state) {
    (void)state;
    mesh_duplicates cache = {0};
    assert_true(admits(&cache, 16, 1, UINT32_MAX - 100));
    assert_true(admits(&cache, 16, 1, 10));
    for (uint32_t behind = 1; behind < MESH_DUPLICATE_WINDOW; behind++) {
        assert_true(admits(&cache, 16, 1, 10 - behind));
    }
    for (uint32_t behind = 0; behind < 200; behind++) {
        assert_false(admits(&cache, 16, 1, 10 - behind));
    }
}

static void an_old_boot_does_not_disturb_the_current_one(void **state) {
    (void)state;
    mesh_duplicates cache = {0};
    assert_true(admits(&cache, 16, 1, 5));
    for (uint32_t boot = 2; boot < 100; boot++) {
        assert_true(admits(&cache, 16, boot, 1000000));
        assert_false(admits(&cache, 16, 1, boot + 3));
        assert_true(admits(&cache, 16, 1, boot + 4));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_datagram_has_the_documented_bytes),
        cmocka_unit_test(frames_of_every_size_come_back),
        cmocka_unit_test(damage_costs_only_the_frame_that_it_hits),
        cmocka_unit_test(reordered_datagrams_pass_once_even_across_the_wrap),
        cmocka_unit_test(an_old_boot_does_not_disturb_the_current_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
