#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "control.h"
#include "store.h"
#include "usb.h"

static char folder[] = "board-XXXXXX";
static host_store store;

static int open_store(void **state) {
    (void)state;
    return mkdtemp(folder) != NULL && host_store_open(&store, folder) ? 0 : -1;
}

static int remove_store(void **state) {
    (void)state;
    unlinkat(store.folder, "flash", 0);
    unlinkat(store.folder, "key-1", 0);
    return rmdir(folder);
}

static void a_key_copy_is_absent_whole_or_unreadable(void **state) {
    (void)state;
    uint8_t bytes[8];
    size_t size = 0;
    assert_true(host_key_save(&store, 1, (const uint8_t *)"a long one", 10));
    assert_int_equal(host_key_load(&store, 1, bytes, sizeof bytes, &size), BM_LOAD_FAILED);
    assert_true(host_key_save(&store, 1, (const uint8_t *)"short", 5));
    assert_int_equal(host_key_load(&store, 1, bytes, sizeof bytes, &size), BM_LOAD_OK);
    assert_int_equal(size, 5);
    assert_memory_equal(bytes, "short", 5);
    assert_int_equal(host_key_load(&store, 0, bytes, sizeof bytes, &size), BM_LOAD_ABSENT);
}

static void writing_only_clears_bits_and_erasing_sets_one_sector(void **state) {
    (void)state;
    static uint8_t bytes[2 * BM_FLASH_SECTOR_SIZE];
    memset(bytes, 0xF3, sizeof bytes);
    assert_true(host_flash_write(&store, 1, bytes, sizeof bytes));
    memset(bytes, 0x3F, sizeof bytes);
    assert_true(host_flash_write(&store, 1, bytes, sizeof bytes));
    assert_true(host_flash_erase(&store, 0));
    assert_true(host_flash_read(&store, 2, bytes, sizeof bytes));
    for (size_t at = 2; at < 2 + sizeof bytes; at++) {
        bool written = at >= BM_FLASH_SECTOR_SIZE && at <= sizeof bytes;
        assert_int_equal(bytes[at - 2], written ? 0x33 : 0xFF);
    }
    assert_true(host_flash_read(&store, BM_FLASH_SIZE - 1, bytes, 1));
    assert_false(host_flash_write(&store, BM_FLASH_SIZE - 1, bytes, 2));
    assert_false(host_flash_erase(&store, BM_FLASH_SIZE));
    assert_false(host_flash_erase(&store, 1));
}

static void a_folder_has_one_board(void **state) {
    (void)state;
    host_store second;
    assert_false(host_store_open(&second, folder));
    assert_int_equal(errno, EWOULDBLOCK);
}

static void an_unread_usb_port_refuses_whole_frames(void **state) {
    (void)state;
    static host_usb usb;
    static const uint8_t frame[1000];
    assert_true(host_usb_plug(&usb, store.folder));
    unsigned taken = 0;
    while (taken < 10000 && host_usb_write(&usb, frame, sizeof frame)) {
        taken++;
    }
    host_usb_unplug(&usb);
    assert_in_range(taken, HOST_USB_QUEUE_SIZE / sizeof frame, 9999);
}

/* Sends 64 datagrams to itself. Bit i is set if number i came through. */
static uint64_t survivors(uint64_t seed, uint32_t loss_per_million) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int udp = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(bind(udp, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(udp, (struct sockaddr *)&address, &size), 0);
    host_radio radio;
    assert_true(host_radio_open(&radio, udp, seed));
    radio.on = true;
    radio.loss_per_million = loss_per_million;
    uint64_t arrived = 0;
    for (uint8_t number = 0; number < 64; number++) {
        uint8_t got = 0;
        mesh_neighbour from = 0;
        assert_true(host_radio_send(&radio, ntohs(address.sin_port), &number, 1));
        assert_int_equal(poll(&(struct pollfd){.fd = udp, .events = POLLIN}, 1, 60000), 1);
        if (host_radio_receive(&radio, &from, &got, 1) == 1) {
            assert_int_equal(from, ntohs(address.sin_port));
            arrived |= (uint64_t)1 << got;
        }
    }
    close(udp);
    return arrived;
}

static void the_seed_decides_what_is_lost(void **state) {
    (void)state;
    assert_int_equal(survivors(1, 0), UINT64_MAX);
    assert_int_equal(survivors(1, HOST_LOSS_SCALE), 0);
    assert_int_equal(survivors(1, 300000), survivors(1, 300000));
    assert_int_not_equal(survivors(1, 300000), survivors(2, 300000));
    int arrived = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
        arrived += __builtin_popcountll(survivors(seed, 300000));
    }
    assert_in_range(arrived, 50 * 64 * 67 / 100, 50 * 64 * 73 / 100);
}

static void a_command_may_come_in_pieces(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    host_control control = {0};
    host_radio radio = {0};
    assert_int_equal(write(ends[1], "parent 80\npre", 13), 13);
    host_control_poll(&control, &radio);
    assert_int_equal(radio.parent, 80);
    assert_false(control.pressed || control.ended);
    assert_int_equal(write(ends[1], "ss\n", 3), 3);
    close(ends[1]);
    host_control_poll(&control, &radio);
    assert_true(control.pressed && control.ended && !control.bad_command);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_copy_is_absent_whole_or_unreadable),
        cmocka_unit_test(writing_only_clears_bits_and_erasing_sets_one_sector),
        cmocka_unit_test(a_folder_has_one_board),
        cmocka_unit_test(an_unread_usb_port_refuses_whole_frames),
        cmocka_unit_test(the_seed_decides_what_is_lost),
        cmocka_unit_test(a_command_may_come_in_pieces),
    };
    return cmocka_run_group_tests(tests, open_store, remove_store);
}
