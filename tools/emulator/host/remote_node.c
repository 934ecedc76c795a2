/* Stands in for the guardian core in the host's node program. The real core runs under QEMU, and
 * this makes its calls on the host's port: the same radio, USB port and store as any other node's.
 * QEMU ends when its pipe does, so a power cut here is a power cut there. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../port_calls.h"
#include "node/node.h"
#include "node/node_state.h"

static int calls;
static int answers;
static _Alignas(bm_radio_settings) uint8_t bytes[BM_FLASH_SIZE];

static _Noreturn void give_up(void) {
    fputs("the emulated board has stopped\n", stderr);
    exit(EXIT_FAILURE);
}

static void receive(void *out, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = read(calls, (uint8_t *)out + done, size - done);
        if (got <= 0) {
            give_up();
        }
        done += (size_t)got;
    }
}

static void send_answer(port_answer answer) {
    if (write(answers, &answer, sizeof answer) != sizeof answer ||
        write(answers, bytes, answer.size) != answer.size) {
        give_up();
    }
}

static bool start_qemu(void) {
    int from_board[2];
    int to_board[2];
    posix_spawn_file_actions_t files;
    if (pipe2(from_board, O_CLOEXEC) != 0 || pipe2(to_board, O_CLOEXEC) != 0 ||
        posix_spawn_file_actions_init(&files) != 0) {
        return false;
    }
    char *arguments[] = {RUN_IMAGE, NODE_IMAGE, NULL};
    bool started = posix_spawn_file_actions_adddup2(&files, from_board[1], CALL_DESCRIPTOR) == 0 &&
                   posix_spawn_file_actions_adddup2(&files, to_board[0], ANSWER_DESCRIPTOR) == 0 &&
                   posix_spawn(NULL, RUN_IMAGE, &files, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&files);
    close(from_board[1]);
    close(to_board[0]);
    calls = from_board[0];
    answers = to_board[1];
    return started;
}

static port_answer result(uint32_t value) {
    return (port_answer){.result = value};
}

static port_answer make_call(const bm_port *port, void *context, port_call call) {
    switch ((port_function)call.function) {
    case CALL_MTU:
        return result(port->mtu);
    case CALL_RADIO_PARENT:
        return result(port->io.radio_parent(context));
    case CALL_RADIO_SEND:
        return result(port->io.radio_send(context, call.argument, bytes, call.size));
    case CALL_RADIO_RECEIVE: {
        mesh_neighbour from = 0;
        size_t size = port->io.radio_receive(context, &from, bytes, call.capacity);
        return (port_answer){from, (uint32_t)size};
    }
    case CALL_RADIO_JOIN:
        port->radio_join(context, call.size > 0 ? (const bm_radio_settings *)bytes : NULL);
        return result(true);
    case CALL_SERIAL_WRITE:
        return result(port->io.serial_write(context, bytes, call.size));
    case CALL_SERIAL_READ:
        return (port_answer){true, (uint32_t)port->io.serial_read(context, bytes, call.capacity)};
    case CALL_RANDOM:
        return (port_answer){port->random(context, bytes, call.capacity), call.capacity};
    case CALL_KEY_LOAD: {
        size_t size = 0;
        bm_load_result loaded = port->key_load(context, call.argument, bytes, call.capacity, &size);
        return (port_answer){loaded, loaded == BM_LOAD_OK ? (uint32_t)size : 0};
    }
    case CALL_KEY_SAVE:
        return result(port->key_save(context, call.argument, bytes, call.size));
    case CALL_FLASH_READ:
        return (port_answer){port->flash_read(context, call.argument, bytes, call.capacity),
                             call.capacity};
    case CALL_FLASH_WRITE:
        return result(port->flash_write(context, call.argument, bytes, call.size));
    case CALL_FLASH_ERASE:
        return result(port->flash_erase(context, call.argument));
    case CALL_BUTTON:
        return result(port->button_pressed(context));
    default:
        give_up();
    }
}

/* Serves the board until it is idle, and returns for how long. */
static uint32_t serve(const bm_node *node) {
    for (;;) {
        port_call call;
        receive(&call, sizeof call);
        if (call.size > sizeof bytes || call.capacity > sizeof bytes) {
            give_up();
        }
        receive(bytes, call.size);
        if (call.function == CALL_IDLE) {
            return call.argument;
        }
        send_answer(make_call(node->runtime.port, node->runtime.port_context, call));
        node->runtime.port->yield(node->runtime.port_context);
    }
}

bool bm_node_start(bm_node *node, const bm_port *port, void *port_context) {
    node->runtime.port = port;
    node->runtime.port_context = port_context;
    if (!start_qemu()) {
        return false;
    }
    serve(node);
    return true;
}

uint32_t bm_node_step(bm_node *node) {
    send_answer(result(true));
    return serve(node);
}
