/* One connection of one transport: warms it up, then sends messages one at a time and prints, for
 * each, the microseconds until delivery and the bytes on the wire. Stops at one that hits the cap.
 */
#include "transport.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WARM_UP_MESSAGES 5
#define WARM_UP_SIZE 3000U

enum {
    NAME = 1,
    VARIANT,
    WINDOW_BYTES,
    BITS_PER_SECOND,
    ROUND_TRIP_US,
    QUEUE_BYTES,
    LOSS_PERCENT,
    SEED,
    SIZE,
    MESSAGES,
    CAP_US,
    ARGUMENTS
};

static uint8_t message[LARGEST_MESSAGE];
static uint8_t delivered[2 * LARGEST_MESSAGE];

void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "could not %s (%s)\n", what, strerror(errno));
        exit(1);
    }
}

static void pass_time(const transport *subject) {
    (subject->wait != NULL ? subject->wait : link_advance)();
}

static bool settle(const transport *subject, uint64_t cap_us) {
    for (uint64_t start_us = link_now_us(); link_now_us() - start_us < cap_us; pass_time(subject)) {
        require(subject->pump(delivered) == 0, "deliver each byte only once");
        if (subject->is_settled() && link_next_arrival_us() == UINT64_MAX) {
            return true;
        }
    }
    return false;
}

static uint64_t deliver(const transport *subject, size_t size, uint64_t cap_us, unsigned *seed) {
    for (size_t i = 0; i < size; i++) {
        message[i] = (uint8_t)rand_r(seed);
    }
    uint64_t start_us = link_now_us();
    subject->send(message, size);
    for (size_t got = 0; link_now_us() - start_us < cap_us; pass_time(subject)) {
        got += subject->pump(delivered + got);
        if (got >= size) {
            require(got == size && memcmp(message, delivered, size) == 0, "deliver it intact");
            return link_now_us() - start_us;
        }
    }
    return cap_us;
}

static const transport *transport_named(const char *name) {
    const transport *all[] = {&with_frag, &with_enet, &with_kcp, &with_tcp};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        if (strcmp(all[i]->name, name) == 0) {
            return all[i];
        }
    }
    return NULL;
}

int main(int argc, char **argv) {
    require(argc == ARGUMENTS, "read the arguments: tools/bench/transport.py runs this program");
    uint64_t number[ARGUMENTS];
    for (int i = WINDOW_BYTES; i < ARGUMENTS; i++) {
        number[i] = strtoull(argv[i], NULL, 10);
    }
    const transport *subject = transport_named(argv[NAME]);
    require(subject != NULL && number[SIZE] <= LARGEST_MESSAGE, "use that transport or size");
    uint64_t cap_us = number[CAP_US];
    unsigned seed = (unsigned)number[SEED];

    link_settings link = {number[BITS_PER_SECOND], number[ROUND_TRIP_US], number[QUEUE_BYTES]};
    link_open(&link, subject->wait != NULL);
    subject->open(argv[VARIANT], (uint32_t)number[WINDOW_BYTES]);
    require(settle(subject, cap_us), "connect");
    link_set_loss((uint32_t)number[LOSS_PERCENT], seed);

    bool is_healthy = true;
    for (int i = 0; is_healthy && i < WARM_UP_MESSAGES; i++) {
        size_t size = number[SIZE] < WARM_UP_SIZE ? number[SIZE] : WARM_UP_SIZE;
        is_healthy = deliver(subject, size, cap_us, &seed) < cap_us && settle(subject, cap_us);
    }
    for (uint64_t i = 0; is_healthy && i < number[MESSAGES]; i++) {
        uint64_t bytes_before = link_wire_bytes();
        uint64_t took_us = deliver(subject, number[SIZE], cap_us, &seed);
        is_healthy = took_us < cap_us && settle(subject, cap_us);
        printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", took_us, link_wire_bytes() - bytes_before,
               link_mean_lateness_us());
    }
    return 0;
}
