/* The input is a script for two endpoints and the network between them. It may hold, repeat, alter
 * and invent datagrams, so the parser is reached inside live sessions too. Until it alters one,
 * what is delivered must also be right. */
#include "frag.h"

#include <stdlib.h>
#include <string.h>

#define MAX_MESSAGE 3600U /* two blocks at the smaller MTU */
#define MTU 400U
#define HELD 8U

typedef struct {
    uint8_t bytes[MTU];
    size_t size;
} datagram;

typedef struct {
    _Alignas(max_align_t) uint8_t memory[FRAG_MEMORY_SIZE(2, 2 * MAX_MESSAGE, 2 * MAX_MESSAGE)];
    frag_endpoint *endpoint;
    uint32_t mtu;
    datagram held[HELD]; /* the latest that it sent */
    uint32_t emitted;
    uint32_t last_received[2];
} side;

typedef struct {
    const uint8_t *script;
    size_t left;
    side *sides[2];
    uint32_t now_ms;
    uint32_t boots;
    uint32_t messages;
    bool tampered;
} world;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static uint32_t next_byte(world *w) {
    if (w->left == 0) {
        return 0;
    }
    w->left--;
    return *w->script++;
}

static void boot(world *w, side *s) {
    frag_config config = {s->mtu, MAX_MESSAGE, 2, 2 * MAX_MESSAGE, 2 * MAX_MESSAGE, 20000};
    s->endpoint = frag_init(s->memory, sizeof s->memory, &config, w->boots++);
    require(s->endpoint != NULL);
    memset(s->last_received, 0, sizeof s->last_received);
}

/* A message is its number, then a stretch of this pattern that starts where the number says. */
static const uint8_t *pattern_for(uint32_t number) {
    static uint8_t pattern[MAX_MESSAGE + 256];
    for (uint32_t i = 0; pattern[sizeof pattern - 1] == 0; i++) {
        pattern[i] = (uint8_t)(1 + (i * 2654435761U >> 16) % 255);
    }
    return pattern + number % 256;
}

static void send_message(world *w, uint32_t who) {
    uint8_t message[MAX_MESSAGE];
    uint32_t number = ++w->messages;
    uint32_t choice = next_byte(w);
    size_t size = sizeof number + (choice >> 2) * (choice >> 2) * 9 / 10;
    memcpy(message, pattern_for(number), size);
    memcpy(message, &number, sizeof number);
    frag_endpoint *endpoint = w->sides[who]->endpoint;
    if (choice % 4 == 3) {
        w->tampered = true; /* broadcasts keep no order */
        frag_broadcast(endpoint, w->now_ms, message, size);
    } else {
        frag_send(endpoint, w->now_ms, !who, (frag_lane)(choice % 2), message, size, number);
    }
}

static void take_messages(const world *w, side *s) {
    uint8_t bytes[MAX_MESSAGE];
    frag_message message;
    while (frag_receive(s->endpoint, &message, bytes)) {
        require(message.size <= MAX_MESSAGE);
        if (!w->tampered) {
            uint32_t number = 0;
            memcpy(&number, bytes, sizeof number);
            require(number > s->last_received[message.lane]);
            require(memcmp(bytes + sizeof number, pattern_for(number) + sizeof number,
                           message.size - sizeof number) == 0);
            s->last_received[message.lane] = number;
        }
    }
    frag_outcome outcome;
    while (frag_next_outcome(s->endpoint, &outcome)) {
        require(outcome.token <= w->messages);
    }
}

/* From a buffer of the exact size, so that reading past the end is caught. */
static void input(const world *w, uint32_t to, frag_address from, const uint8_t *bytes,
                  size_t size) {
    uint8_t *exact = malloc(size + 1);
    require(exact != NULL);
    memcpy(exact + 1, bytes, size);
    frag_input(w->sides[to]->endpoint, w->now_ms, from, exact + 1, size);
    free(exact);
}

/* A byte of the script says which of the next eight datagrams are lost. */
static void transmit(world *w, uint32_t who) {
    side *s = w->sides[who];
    uint32_t lost = next_byte(w);
    for (uint32_t i = 0; i < 8; i++) {
        datagram *d = &s->held[s->emitted % HELD];
        frag_address to = 0;
        uint32_t idle_ms = frag_idle_ms(s->endpoint, w->now_ms);
        size_t size = frag_output(s->endpoint, w->now_ms, &to, d->bytes);
        if (size == 0) {
            require(frag_idle_ms(s->endpoint, w->now_ms) > 0);
            return;
        }
        require(idle_ms == 0 && size <= s->mtu);
        d->size = size;
        s->emitted++;
        if ((lost >> i & 1U) == 0) {
            input(w, !who, who, d->bytes, size);
        }
    }
}

static void step(world *w) {
    uint32_t command = next_byte(w);
    uint32_t who = command & 1U;
    datagram *held = &w->sides[who]->held[command >> 5];
    switch (command >> 1 & 15U) {
    case 0:
    case 1:
        send_message(w, who);
        break;
    case 2:
        take_messages(w, w->sides[who]);
        break;
    case 3:
        w->now_ms += next_byte(w) << (command >> 5);
        break;
    case 4:
        input(w, !who, who, held->bytes, held->size);
        break;
    case 5:
        if (next_byte(w) < 32) {
            boot(w, w->sides[who]);
        }
        break;
    case 6:
        if (next_byte(w) < 64) {
            w->tampered = true;
            uint32_t place = next_byte(w) % 48;
            held->bytes[place] ^= (uint8_t)next_byte(w);
            input(w, !who, who, held->bytes, held->size);
        }
        break;
    case 7:
        if (next_byte(w) < 32) {
            w->tampered = true;
            size_t size = next_byte(w) % (w->left + 1);
            input(w, who, command >> 5, w->script, size);
            w->script += size;
            w->left -= size;
        }
        break;
    default:
        w->now_ms += command >> 5;
        transmit(w, who);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static side first;
    static side second;
    first = (side){.mtu = FRAG_MIN_MTU};
    second = (side){.mtu = MTU};
    world w = {
        .script = data, .left = size, .sides = {&first, &second}, .now_ms = UINT32_MAX - 999};
    boot(&w, &first);
    boot(&w, &second);
    while (w.left > 0) {
        step(&w);
    }
    return 0;
}
