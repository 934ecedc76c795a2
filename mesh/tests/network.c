#include "network.h"

#include <stdlib.h>
#include <string.h>

#include "../src/bytes.h"

#define PATIENCE_MS 120000U

network net;
const uint8_t link_key[MESH_KEY_SIZE] = {1, 2, 3};

uint32_t next_random(void) {
    net.random_state = net.random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(net.random_state >> 32);
}

static mesh_neighbour radio_parent(void *context) {
    const board *self = context;
    return self->parent == NOBODY ? 0 : net.boards[self->parent].radio;
}

static bool radio_send(void *context, mesh_neighbour to, const uint8_t *datagram, size_t size) {
    board *self = context;
    assert_in_range(size, 1, net.mtu);
    packet *copy = &self->last_sent[datagram[1]];
    copy->from = self->radio;
    copy->size = size;
    memcpy(copy->bytes, datagram, size);
    self->sent[datagram[1]]++;
    for (int i = 0; i < net.count; i++) {
        const board *other = &net.boards[i];
        bool in_reach = self->parent == i || other->parent == self - net.boards;
        if (other->radio == to && in_reach && next_random() % 100 >= net.loss_percent) {
            inject(i, self->radio, datagram, size);
        }
    }
    return true;
}

static size_t radio_receive(void *context, mesh_neighbour *from, uint8_t *out, size_t capacity) {
    board *self = context;
    if (self->queued == 0) {
        return 0;
    }
    const packet *next = &self->queue[self->first];
    self->first = (self->first + 1) % QUEUE_SLOTS;
    self->queued--;
    assert_true(next->size <= capacity);
    memcpy(out, next->bytes, next->size);
    *from = next->from;
    return next->size;
}

static bool serial_write(void *context, const uint8_t *bytes, size_t size) {
    board *self = context;
    self->frames_written++;
    if (self - net.boards == net.terminal_board) {
        mesh_terminal_input(net.terminal, net.now_ms, bytes, size);
    }
    return true;
}

static size_t serial_read(void *context, uint8_t *out, size_t capacity) {
    board *self = context;
    size_t size = self->serial_size < capacity ? self->serial_size : capacity;
    memcpy(out, self->serial_input, size);
    self->serial_size -= size;
    memmove(self->serial_input, self->serial_input + size, self->serial_size);
    return size;
}

static void feed_serial(board *self, const uint8_t *bytes, size_t size) {
    if (size <= sizeof self->serial_input - self->serial_size) {
        memcpy(self->serial_input + self->serial_size, bytes, size);
        self->serial_size += size;
    }
}

void boot_blank(int index) {
    static const mesh_io io = {radio_parent, radio_send, radio_receive, serial_write, serial_read};
    board *self = &net.boards[index];
    assert_true(mesh_station_init(&self->station, &io, self, net.mtu, next_random()));
    self->on = true;
    self->queued = 0;
    self->wake_ms = net.now_ms;
}

void join(int index, bool is_root, const uint8_t key[MESH_KEY_SIZE]) {
    mesh_membership membership = {.address = address_of(index), .is_root = is_root};
    memcpy(membership.link_key, key, MESH_KEY_SIZE);
    mesh_station_join(&net.boards[index].station, net.now_ms, &membership);
    net.boards[index].wake_ms = net.now_ms;
}

void boot(int index) {
    boot_blank(index);
    join(index, index == 0, link_key);
}

void plug_terminal(int index) {
    void *memory = net.terminal != NULL ? net.terminal : malloc(mesh_terminal_size());
    assert_non_null(memory);
    net.terminal = mesh_terminal_init(memory, next_random());
    net.terminal_board = index;
}

void start_chain(int count, uint32_t mtu) {
    memset(net.boards, 0, sizeof net.boards);
    net.count = count;
    net.mtu = mtu;
    net.loss_percent = 0;
    /* Every test crosses the moment when the clock wraps. */
    net.now_ms = UINT32_MAX - 1500;
    for (int i = 0; i < count; i++) {
        net.boards[i].radio = 100 + (mesh_neighbour)i;
        net.boards[i].parent = i - 1;
        boot(i);
    }
    plug_terminal(0);
}

void start_tree(int count, uint32_t mtu) {
    start_chain(count, mtu);
    for (int i = 1; i < count; i++) {
        net.boards[i].parent = i / 2;
    }
}

/* A board is pumped only when it asked to be, or has input, so a wrong idle time shows as a stall.
 */
static void tick(void) {
    uint8_t frame[MESH_TERMINAL_OUTPUT_SIZE];
    size_t size = 0;
    while ((size = mesh_terminal_output(net.terminal, net.now_ms, frame)) > 0) {
        feed_serial(&net.boards[net.terminal_board], frame, size);
    }
    for (int i = 0; i < net.count; i++) {
        board *self = &net.boards[i];
        bool is_due = !mesh_is_after(self->wake_ms, net.now_ms) ||
                      frag_idle_ms(endpoint_of(i), net.now_ms) == 0;
        if (self->on && (is_due || self->queued > 0 || self->serial_size > 0)) {
            uint32_t idle_ms = mesh_station_pump(&self->station, net.now_ms);
            self->wake_ms = net.now_ms + mesh_min(idle_ms, PATIENCE_MS);
        }
    }
    net.now_ms += TICK_MS;
}

void run_ms(uint32_t duration_ms) {
    for (uint32_t run = 0; run < duration_ms; run += TICK_MS) {
        tick();
    }
}

static mesh_neighbour true_route(int index, int destination) {
    int at = destination;
    for (int steps = 0; at != NOBODY && net.boards[at].on && steps < net.count; steps++) {
        if (net.boards[at].parent == index) {
            return net.boards[at].radio;
        }
        at = net.boards[at].parent;
    }
    return 0;
}

static bool routes_are_true(void) {
    for (int i = 0; i < net.count; i++) {
        for (int j = 0; j < net.count; j++) {
            if (net.boards[i].on && route_at(i, j) != true_route(i, j)) {
                return false;
            }
        }
    }
    return true;
}

uint32_t converge(void) {
    uint32_t start_ms = net.now_ms;
    do {
        assert_true(net.now_ms - start_ms < PATIENCE_MS);
        tick();
    } while (!routes_are_true());
    return net.now_ms - start_ms;
}

void inject(int index, mesh_neighbour from, const uint8_t *bytes, size_t size) {
    board *self = &net.boards[index];
    if (self->on && self->queued < QUEUE_SLOTS) {
        packet *slot = &self->queue[(self->first + self->queued++) % QUEUE_SLOTS];
        slot->from = from;
        slot->size = size;
        memcpy(slot->bytes, bytes, size);
    }
}

void inject_sealed(int index, mesh_neighbour from, const mesh_datagram *datagram) {
    uint8_t bytes[MESH_MTU_DEFAULT];
    inject(index, from, bytes, mesh_datagram_seal(bytes, datagram, link_key));
}

void inject_frame(int index, const mesh_frame *frame) {
    uint8_t bytes[MESH_FRAME_MAX_SIZE];
    feed_serial(&net.boards[index], bytes, mesh_frame_write(bytes, frame));
}

frag_address address_of(int index) {
    return 0xB0A2D000U + (frag_address)index;
}

frag_endpoint *endpoint_of(int index) {
    return mesh_station_endpoint(&net.boards[index].station);
}

frag_endpoint *terminal_endpoint(void) {
    for (uint32_t waited_ms = 0; mesh_terminal_endpoint(net.terminal) == NULL;
         waited_ms += TICK_MS) {
        assert_true(waited_ms < PATIENCE_MS);
        tick();
    }
    return mesh_terminal_endpoint(net.terminal);
}

uint32_t counted(int index, mesh_counter counter) {
    uint32_t value = 0;
    assert_non_null(mesh_station_counter(&net.boards[index].station, counter, &value));
    return value;
}

uint32_t counted_by_all(mesh_counter counter) {
    uint32_t total = 0;
    for (int i = 0; i < net.count; i++) {
        total += counted(i, counter);
    }
    return total;
}

mesh_neighbour route_at(int index, int destination) {
    return mesh_routes_find(&net.boards[index].station.routes, address_of(destination));
}

void assert_carries(frag_endpoint *sender, frag_address destination, frag_endpoint *receiver,
                    frag_address source, size_t size) {
    uint8_t sent[MESH_MAX_MESSAGE];
    uint8_t received[MESH_MAX_MESSAGE];
    for (size_t i = 0; i < size; i++) {
        sent[i] = (uint8_t)next_random();
    }
    frag_message message;
    frag_outcome outcome;
    uint32_t start_ms = net.now_ms;
    /* As the firmware does, it sends again when the outcome is unknown. */
    do {
        assert_int_equal(
            frag_send(sender, net.now_ms, destination, FRAG_LANE_CONTROL, sent, size, 0), FRAG_OK);
        while (!frag_next_outcome(sender, &outcome)) {
            assert_true(net.now_ms - start_ms < PATIENCE_MS);
            tick();
        }
    } while (!frag_receive(receiver, &message, received));
    assert_int_equal(message.peer, source);
    assert_int_equal(message.size, size);
    assert_memory_equal(received, sent, size);
    assert_int_equal(take_messages(receiver), 0);
}

void assert_boards_talk(int from, int to, size_t size) {
    assert_carries(endpoint_of(from), address_of(to), endpoint_of(to), address_of(from), size);
}

unsigned take_messages(frag_endpoint *endpoint) {
    uint8_t bytes[MESH_MAX_MESSAGE];
    frag_message message;
    unsigned count = 0;
    while (frag_receive(endpoint, &message, bytes)) {
        count++;
    }
    return count;
}
