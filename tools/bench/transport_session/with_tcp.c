/* The kernel's TCP, in real time. Each end has a network namespace of its own whose only way out is
 * a tun device, and the link joins the two. The variant names the congestion control. */
#include "transport.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define LONGEST_SLEEP_US 200000U

static int tuns[2];
static int sockets[2];
static bool is_accepted;
static const uint8_t *unsent;
static size_t unsent_size;

static struct sockaddr_in address_of(link_side side) {
    return (struct sockaddr_in){
        .sin_family = AF_INET,
        .sin_port = htons(1883),
        .sin_addr = {htonl(0xC0000201U + side)}, /* 192.0.2.1 and .2 */
    };
}

/* These belong to the namespace. An older kernel lacks some, and then keeps its default. */
static void tune(const char *name, const char *value) {
    char path[96];
    snprintf(path, sizeof path, "/proc/sys/net/ipv4/%s", name);
    FILE *file = fopen(path, "w");
    if (file == NULL || fputs(value, file) < 0 || fclose(file) != 0) {
        fprintf(stderr, "%s stays at its default\n", name);
    }
}

static void set_option(int socket, int level, int name, int value) {
    require(setsockopt(socket, level, name, &value, sizeof value) == 0, "set a socket option");
}

static void open_tun(link_side side) {
    struct ifreq request = {.ifr_name = "link", .ifr_flags = IFF_TUN | IFF_NO_PI};
    tuns[side] = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    require(tuns[side] >= 0 && ioctl(tuns[side], TUNSETIFF, &request) == 0, "make a tun device");
    struct sockaddr_in address = address_of(side);
    memcpy(&request.ifr_addr, &address, sizeof address);
    require(ioctl(sockets[side], SIOCSIFADDR, &request) == 0, "set an address");
    address = address_of(!side);
    memcpy(&request.ifr_dstaddr, &address, sizeof address);
    require(ioctl(sockets[side], SIOCSIFDSTADDR, &request) == 0, "set the far address");
    request.ifr_mtu = LINK_MTU;
    require(ioctl(sockets[side], SIOCSIFMTU, &request) == 0, "set the MTU");
    request.ifr_flags = IFF_UP;
    require(ioctl(sockets[side], SIOCSIFFLAGS, &request) == 0, "bring the device up");
}

static void open_end(link_side side, const char *congestion_control, uint32_t window_bytes) {
    require(unshare(CLONE_NEWNET) == 0, "make a network namespace");
    tune("tcp_rto_min_us", "5000");
    tune("tcp_rto_max_ms", "1000");
    tune("tcp_retries2", "255");
    tune("tcp_thin_linear_timeouts", "1");
    tune("tcp_slow_start_after_idle", "0");
    int end = sockets[side] = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    require(end >= 0, "make a socket");
    open_tun(side);
    set_option(end, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(end, SOL_SOCKET, SO_SNDBUF, (int)window_bytes);
    set_option(end, SOL_SOCKET, SO_RCVBUF, (int)window_bytes);
    require(setsockopt(end, IPPROTO_TCP, TCP_CONGESTION, congestion_control,
                       (socklen_t)strlen(congestion_control)) == 0,
            "choose the congestion control");
}

static void open_ends(const char *variant, uint32_t window_bytes) {
    require(geteuid() == 0 || unshare(CLONE_NEWUSER) == 0, "make a user namespace");
    struct sockaddr_in server = address_of(RECEIVER);
    open_end(RECEIVER, variant, window_bytes);
    require(bind(sockets[RECEIVER], &server, sizeof server) == 0 &&
                listen(sockets[RECEIVER], 1) == 0,
            "listen");
    open_end(SENDER, variant, window_bytes);
    require(connect(sockets[SENDER], &server, sizeof server) < 0 && errno == EINPROGRESS,
            "connect");
}

static void send_message(const uint8_t *message, size_t size) {
    unsent = message;
    unsent_size = size;
}

static size_t use_sockets(uint8_t *out) {
    if (!is_accepted) {
        int accepted = accept4(sockets[RECEIVER], NULL, NULL, SOCK_NONBLOCK);
        is_accepted = accepted >= 0;
        sockets[RECEIVER] = is_accepted ? accepted : sockets[RECEIVER];
        return 0;
    }
    ssize_t written =
        unsent_size > 0 ? send(sockets[SENDER], unsent, unsent_size, MSG_NOSIGNAL) : 0;
    if (written > 0) {
        unsent += written;
        unsent_size -= (size_t)written;
    }
    ssize_t got = read(sockets[RECEIVER], out, LARGEST_MESSAGE);
    set_option(sockets[RECEIVER], IPPROTO_TCP, TCP_QUICKACK, 1); /* the kernel keeps clearing it */
    return got > 0 ? (size_t)got : 0;
}

static size_t pump(uint8_t *out) {
    for (link_side side = SENDER; side <= RECEIVER; side++) {
        for (const link_packet *packet; (packet = link_receive(side)) != NULL;) {
            require(write(tuns[side], packet->bytes, packet->size) > 0, "pass a packet on");
        }
    }
    size_t got = use_sockets(out);
    for (link_side side = SENDER; side <= RECEIVER; side++) {
        uint8_t packet[LINK_MTU];
        for (ssize_t size; (size = read(tuns[side], packet, sizeof packet)) > 0;) {
            if (packet[0] >> 4 == 4) { /* not IPv6's own chatter */
                link_send(side, packet, (size_t)size, 0);
            }
        }
    }
    return got;
}

static bool is_settled(void) {
    int unacknowledged = 0;
    return is_accepted && unsent_size == 0 &&
           ioctl(sockets[SENDER], SIOCOUTQ, &unacknowledged) == 0 && unacknowledged == 0;
}

static void wait_for_work(void) {
    uint64_t now_us = link_now_us();
    uint64_t next_us = link_next_arrival_us();
    uint64_t sleep_us = next_us > now_us ? next_us - now_us : 0;
    sleep_us = sleep_us < LONGEST_SLEEP_US ? sleep_us : LONGEST_SLEEP_US;
    struct timespec timeout = {.tv_nsec = (long)sleep_us * 1000};
    struct pollfd watched[] = {
        {.fd = tuns[SENDER], .events = POLLIN},
        {.fd = tuns[RECEIVER], .events = POLLIN},
        {.fd = sockets[RECEIVER], .events = POLLIN},
        {.fd = sockets[SENDER], .events = unsent_size > 0 ? POLLOUT : 0},
    };
    ppoll(watched, sizeof watched / sizeof watched[0], &timeout, NULL);
}

const transport with_tcp = {"tcp", open_ends, send_message, pump, is_settled, wait_for_work};
