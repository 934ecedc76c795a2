/* Faults that stop a board, the tallier or a serial line for a while. */
#include "faults.h"
#include "repair.h"
#include "world/board.h"
#include "world/computer.h"
#include "world/log.h"
#include "world/sniffer.h"

static void restart_tallier(void *subject) {
    sim_world *world = subject;
    if (sim_tallier(world)->plugged_in) {
        sim_log_fault(world, "the tallier restarts");
        sim_computer_plug_in(sim_tallier(world));
    }
}

static frag_address victim_of(const sim_injector *injector, const sim_board *sender,
                              sim_sniffed seen) {
    const sim_board *root = &injector->world->boards[SIM_ROOT];
    switch (injector->victim) {
    case SIM_VICTIM_ROOT:
        return sender == root ? root->address : 0;
    case SIM_VICTIM_RELAY:
        return sender != root && sender->address != seen.source ? sender->address : 0;
    case SIM_VICTIM_SENDER:
        return seen.source;
    default:
        return seen.destination;
    }
}

static void on_datagram(void *context, sim_board *sender, const sim_datagram *datagram) {
    sim_injector *injector = context;
    sim_world *world = injector->world;
    sim_sniffed seen = sim_sniff(world, datagram);
    frag_address victim = seen.is_fragment ? victim_of(injector, sender, seen) : 0;
    sim_board *board = sim_board_at(world, victim);
    if (board == NULL && victim != MESH_TALLIER) {
        return;
    }
    world->on_datagram = NULL;
    uint64_t due_us = sim_some_time_in(world, 0, 20);
    if (board != NULL) {
        sim_board_cut_power_at(board, due_us);
    } else {
        sim_schedule(&world->events, due_us, restart_tallier, world);
    }
}

static void reboot_at_next_fragment(sim_injector *injector, sim_victim victim) {
    injector->victim = victim;
    injector->world->on_datagram = on_datagram;
    injector->world->on_datagram_context = injector;
}

void sim_reboot_root(sim_injector *injector) {
    reboot_at_next_fragment(injector, SIM_VICTIM_ROOT);
}

void sim_reboot_relay(sim_injector *injector) {
    reboot_at_next_fragment(injector, SIM_VICTIM_RELAY);
}

void sim_reboot_sender(sim_injector *injector) {
    reboot_at_next_fragment(injector, SIM_VICTIM_SENDER);
}

void sim_reboot_receiver(sim_injector *injector) {
    reboot_at_next_fragment(injector, SIM_VICTIM_RECEIVER);
}

/* One time in five it is the whole hall. */
void sim_cut_any_power(sim_injector *injector) {
    sim_world *world = injector->world;
    if (!sim_chance(&world->random, 20)) {
        sim_board_cut_power(sim_any_guardian(world));
        return;
    }
    for (uint32_t number = 0; number <= world->guardians; number++) {
        sim_board_cut_power(&world->boards[number]);
    }
}

void sim_stall_board(sim_injector *injector) {
    sim_world *world = injector->world;
    sim_board *board = &world->boards[sim_between(&world->random, 0, world->guardians)];
    sim_trace(world, "board %u stalls", board->number);
    board->stalled_until_us = sim_some_time_in(world, 200, 1500);
}

void sim_kill_line(sim_injector *injector) {
    sim_board *root = &injector->world->boards[SIM_ROOT];
    sim_log_fault(injector->world, "the tallier's serial line goes dead");
    root->line.dead = true;
    sim_repair_at(root, sim_some_time_in(injector->world, 500, 4000));
}
