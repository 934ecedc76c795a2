/* A whole board on rv32imc. Its clock is the machine's; its other devices are the host's. */
#include <semihost.h>
#include <stdlib.h>

#include "../port_calls.h"
#include "memory.h"
#include "node/node.h"
#include "node/node_state.h"

#define TIMER_ADDRESS 0x0200BFF8U
#define TIMER_TICKS_PER_MS 10000U

#define TEXT(number) #number
#define PATH_OF(descriptor) "/dev/fd/" TEXT(descriptor)

static int calls;
static int answers;

/* Semihosting returns how many bytes it left undone. None done means that the host is gone. */
static void send(const void *bytes, size_t size) {
    if (size > 0 && sys_semihost_write(calls, bytes, size) != 0) {
        _Exit(EXIT_FAILURE);
    }
}

static void receive(void *out, size_t size) {
    for (size_t left = size; left > 0;) {
        size_t still_left = sys_semihost_read(answers, (uint8_t *)out + size - left, left);
        if (still_left >= left) {
            _Exit(EXIT_SUCCESS);
        }
        left = still_left;
    }
}

static port_answer exchange(port_call call, const void *bytes, void *out) {
    port_answer answer;
    send(&call, sizeof call);
    send(bytes, call.size);
    receive(&answer, sizeof answer);
    receive(out, answer.size);
    return answer;
}

static uint32_t put(port_function function, uint32_t argument, const void *bytes, size_t size) {
    return exchange((port_call){function, argument, size, 0}, bytes, NULL).result;
}

static port_answer get(port_function function, uint32_t argument, void *out, size_t capacity) {
    return exchange((port_call){function, argument, 0, capacity}, NULL, out);
}

static uint32_t ask(port_function function, uint32_t argument) {
    return put(function, argument, NULL, 0);
}

static mesh_neighbour radio_parent(void *context) {
    return ask(CALL_RADIO_PARENT, 0);
}

static bool radio_send(void *context, mesh_neighbour to, const uint8_t *datagram, size_t size) {
    return put(CALL_RADIO_SEND, to, datagram, size);
}

static size_t radio_receive(void *context, mesh_neighbour *from, uint8_t *out, size_t capacity) {
    port_answer answer = get(CALL_RADIO_RECEIVE, 0, out, capacity);
    *from = answer.result;
    return answer.size;
}

static void radio_join(void *context, const bm_radio_settings *settings) {
    put(CALL_RADIO_JOIN, 0, settings, settings != NULL ? sizeof *settings : 0);
}

static bool serial_write(void *context, const uint8_t *bytes, size_t size) {
    return put(CALL_SERIAL_WRITE, 0, bytes, size);
}

static size_t serial_read(void *context, uint8_t *out, size_t capacity) {
    return get(CALL_SERIAL_READ, 0, out, capacity).size;
}

static uint32_t now_ms(void *context) {
    const volatile uint32_t *timer = (const volatile uint32_t *)TIMER_ADDRESS;
    uint32_t high;
    uint32_t low;
    do {
        high = timer[1];
        low = timer[0];
    } while (high != timer[1]);
    return (uint32_t)(((uint64_t)high << 32 | low) / TIMER_TICKS_PER_MS);
}

static bool true_random(void *context, uint8_t *out, size_t size) {
    return get(CALL_RANDOM, 0, out, size).result;
}

static bm_load_result key_load(void *context, unsigned place, uint8_t *out, size_t capacity,
                               size_t *size) {
    port_answer answer = get(CALL_KEY_LOAD, place, out, capacity);
    *size = answer.size;
    return answer.result;
}

static bool key_save(void *context, unsigned place, const uint8_t *bytes, size_t size) {
    return put(CALL_KEY_SAVE, place, bytes, size);
}

static bool flash_read(void *context, uint32_t offset, uint8_t *out, size_t size) {
    return get(CALL_FLASH_READ, offset, out, size).result;
}

static bool flash_write(void *context, uint32_t offset, const uint8_t *bytes, size_t size) {
    return put(CALL_FLASH_WRITE, offset, bytes, size);
}

static bool flash_erase(void *context, uint32_t sector_offset) {
    return ask(CALL_FLASH_ERASE, sector_offset);
}

static bool button_pressed(void *context) {
    return ask(CALL_BUTTON, 0);
}

static void show(void *context, bm_light light) {
}

/* With no heap, the memory that was never used is all between the static data and the stack. */
static void describe(void *context, bm_machine *machine) {
    uint32_t unused = stack_unused_bytes();
    *machine = (bm_machine){
        .firmware = "emulated", .chip = "rv32imc", .free_memory = unused, .free_stack = unused};
}

static bm_port port = {
    .io = {.radio_parent = radio_parent,
           .radio_send = radio_send,
           .radio_receive = radio_receive,
           .serial_write = serial_write,
           .serial_read = serial_read},
    .now_ms = now_ms,
    .random = true_random,
    .key_load = key_load,
    .key_save = key_save,
    .flash_read = flash_read,
    .flash_write = flash_write,
    .flash_erase = flash_erase,
    .radio_join = radio_join,
    .button_pressed = button_pressed,
    .show = show,
    .describe = describe,
};

int main(void) {
    static bm_node node;
    stack_paint();
    calls = sys_semihost_open(PATH_OF(CALL_DESCRIPTOR), SH_OPEN_W_B);
    answers = sys_semihost_open(PATH_OF(ANSWER_DESCRIPTOR), SH_OPEN_R_B);
    port.mtu = ask(CALL_MTU, 0);
    if (!bm_node_start(&node, &port, NULL)) {
        return EXIT_FAILURE;
    }
    for (uint32_t idle_ms = 0;; idle_ms = bm_node_step(&node)) {
        ask(CALL_IDLE, idle_ms);
    }
}
