#include "computer.h"

#include <stdlib.h>

#include "line.h"

#define FULL_LINE_IDLE_MS 5U

/* Kept from run to run: a terminal is half a megabyte. */
static void *terminal_memory(uint32_t number) {
    static void *memory[SIM_MAX_BOARDS];
    if (memory[number] == NULL) {
        memory[number] = malloc(mesh_terminal_size());
    }
    if (memory[number] == NULL) {
        abort();
    }
    return memory[number];
}

static uint32_t write_frames(sim_computer *computer) {
    uint32_t now_ms = sim_computer_now_ms(computer);
    while (sim_line_has_room_to_board(computer->board)) {
        uint8_t frame[MESH_TERMINAL_OUTPUT_SIZE];
        size_t size = mesh_terminal_output(computer->terminal, now_ms, frame);
        if (size == 0) {
            return mesh_terminal_idle_ms(computer->terminal, now_ms);
        }
        sim_line_write_to_board(computer->board, frame, size);
    }
    return FULL_LINE_IDLE_MS;
}

static void on_timer(void *subject) {
    sim_computer *computer = subject;
    sim_world *world = computer->board->world;
    frag_endpoint *endpoint = mesh_terminal_endpoint(computer->terminal);
    uint32_t idle_ms = endpoint != NULL ? computer->serve(computer, endpoint) : UINT32_MAX;
    idle_ms = bm_sooner(idle_ms, write_frames(computer));
    sim_set_timer(&world->events, &computer->timer,
                  sim_now_us(world) + sim_us(idle_ms > 0 ? idle_ms : 1));
}

static void take_input(sim_computer *computer, const uint8_t *bytes, size_t size) {
    if (computer->plugged_in) {
        mesh_terminal_input(computer->terminal, sim_computer_now_ms(computer), bytes, size);
        sim_computer_wake(computer);
    }
}

void sim_computer_init(sim_computer *computer, sim_board *board) {
    *computer = (sim_computer){.board = board, .timer = {SIM_NEVER, on_timer, computer}};
    board->line.to_computer = take_input;
}

void sim_computer_plug_in(sim_computer *computer) {
    sim_board *board = computer->board;
    computer->plugged_in = true;
    computer->boots++;
    computer->terminal = mesh_terminal_init(terminal_memory(board->number),
                                            (uint32_t)sim_draw(&board->world->random));
    sim_computer_wake(computer);
}

void sim_computer_unplug(sim_computer *computer) {
    computer->plugged_in = false;
    sim_set_timer(&computer->board->world->events, &computer->timer, SIM_NEVER);
}

void sim_computer_wake(sim_computer *computer) {
    sim_world *world = computer->board->world;
    if (computer->plugged_in) {
        sim_set_timer(&world->events, &computer->timer, sim_now_us(world));
    }
}

uint32_t sim_computer_now_ms(const sim_computer *computer) {
    return (uint32_t)(sim_now_us(computer->board->world) / 1000);
}
