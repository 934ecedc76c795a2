#include "firmware.h"

#include "line.h"
#include "log.h"
#include "node/node.h"
#include "processor.h"
#include "radio.h"
#include "storage.h"

/* The arithmetic yields after eight multiplications, each estimated at 0.25 ms on an ESP32. */
#define YIELD_US 2000U

static uint32_t now_ms(void *context) {
    return sim_board_now_ms(context);
}

static bool draw_random(void *context, uint8_t *out, size_t size) {
    sim_fill(&((sim_board *)context)->entropy, out, size);
    return true;
}

static void radio_join(void *context, const bm_radio_settings *settings) {
    ((sim_board *)context)->radio.joined = settings != NULL;
}

static bool button_pressed(void *context) {
    sim_board *board = context;
    bool pressed = board->button_down;
    board->button_down = false;
    return pressed;
}

static void show(void *context, bm_light light) {
    ((sim_board *)context)->light = light;
}

static void describe(void *context, bm_machine *machine) {
    (void)context;
    *machine = (bm_machine){.firmware = "simulated", .chip = "none"};
}

static void yield_cpu(void *context) {
    sim_board_spend(context, YIELD_US);
}

static const bm_port PORT = {
    .io = {.radio_parent = sim_radio_parent,
           .radio_send = sim_radio_send,
           .radio_receive = sim_radio_receive,
           .serial_write = sim_line_write,
           .serial_read = sim_line_read},
    .now_ms = now_ms,
    .random = draw_random,
    .key_load = sim_key_load,
    .key_save = sim_key_save,
    .flash_read = sim_flash_read,
    .flash_write = sim_flash_write,
    .flash_erase = sim_flash_erase,
    .radio_join = radio_join,
    .button_pressed = button_pressed,
    .show = show,
    .describe = describe,
    .yield = yield_cpu,
};

/* The board stays in this call, and the run ends. */
static void fail_to_start(sim_board *board) {
    sim_fail(board->world, "board %u did not start", board->number);
    sim_board_spend(board, UINT32_MAX);
}

void sim_start_node(sim_board *board) {
    board->port = PORT;
    board->port.mtu = board->world->mtu;
    if (!bm_node_start(&board->node, &board->port, board)) {
        fail_to_start(board);
    }
}

void sim_start_station(sim_board *board, bool is_root, const uint8_t link_key[MESH_KEY_SIZE]) {
    mesh_station *station = &board->node.runtime.station;
    uint32_t boot_id = (uint32_t)sim_draw(&board->entropy);
    if (!mesh_station_init(station, &PORT.io, board, board->world->mtu, boot_id)) {
        fail_to_start(board);
    }
    mesh_membership membership = {.address = board->address, .is_root = is_root};
    memcpy(membership.link_key, link_key, MESH_KEY_SIZE);
    mesh_station_join(station, sim_board_now_ms(board), &membership);
    board->radio.joined = true;
}
