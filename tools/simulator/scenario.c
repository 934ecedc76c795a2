#include "scenario.h"

#include "faults/mishaps.h"

/* One entry to a paragraph reads better than the formatter's one field to a line. */
/* clang-format off */
static const sim_scenario SCENARIOS[] = {
    {"loss", "independent loss, up to 50% a hop", SIM_BOTH,
     .faults.weather.loss_percent = 50},
    {"bursty-loss", "loss in bursts, up to 50% of the time on each hop", SIM_BOTH,
     .faults.weather.burst_percent = 50},
    {"lost-acknowledgements", "60% of acknowledgements lost on each hop", SIM_BOTH,
     .faults.weather.acknowledgement_loss_percent = 60, .transport.all_must_arrive = true},
    {"duplicates", "one datagram in five delivered six times", SIM_BOTH,
     .faults.weather.sixfold_percent = 20, .transport.all_must_arrive = true},
    {"reordering", "40% of datagrams held back by up to 150 ms", SIM_BOTH,
     .faults.weather.reordering_percent = 40, .transport.all_must_arrive = true},
    {"corruption", "15% of datagrams changed or cut short", SIM_BOTH,
     .faults.weather.corruption_percent = 15, .transport.all_must_arrive = true},
    {"latency-spikes", "a hop holds everything back for 2 s", SIM_BOTH,
     .faults.mishap = sim_hold_up_hop, .transport.all_must_arrive = true},
    {"queue-overflow", "boards stall while a six-slot receive queue overflows", SIM_BOTH,
     .faults = {.weather.receive_slots = 6, .mishap = sim_stall_board},
     .transport.all_must_arrive = true},

    {"parent-change", "a board changes parent and radio address", SIM_BOTH,
     .faults.mishap = sim_change_parent, .transport.all_must_arrive = true},
    {"routing-loop", "a board takes its own descendant as its parent", SIM_BOTH,
     .faults.mishap = sim_form_loop},
    {"partition", "part of the tree is cut off for 60 s", SIM_BOTH,
     .faults = {.mishap = sim_partition, .only_once = true}, .transport.storm_ms = 64000},
    {"two-roots", "a second root takes part of the tree", SIM_BOTH,
     .faults.mishap = sim_raise_second_root},
    {"neighbouring-mesh", "a board of another mesh mingles with this one", SIM_BOTH,
     .faults.mishap = sim_meet_neighbour},
    {"lost-board", "a board dies and never comes back", SIM_BOTH,
     .faults.mishap = sim_lose_board, .layout.guardians = 3,
     .election = {.quorum = 2, .nobody_switched_off = true}},

    {"root-reboot", "the root reboots mid-message", SIM_BOTH,
     .faults.mishap = sim_reboot_root},
    {"relay-reboot", "a relay reboots mid-message", SIM_BOTH,
     .faults.mishap = sim_reboot_relay},
    {"sender-reboot", "the sender, board or tallier, reboots mid-message", SIM_BOTH,
     .faults.mishap = sim_reboot_sender},
    {"receiver-reboot", "the receiver, board or tallier, reboots mid-message", SIM_BOTH,
     .faults.mishap = sim_reboot_receiver},
    {"power-cuts", "one board or all of them lose power at any moment", SIM_BOTH,
     .faults.mishap = sim_cut_any_power},

    {"boot-text", "boot text before and inside serial frames", SIM_BOTH,
     .faults.weather.boot_text_percent = 40, .transport.all_must_arrive = true},
    {"dropped-bytes", "bytes missing from 25% of serial frames", SIM_BOTH,
     .faults.weather.dropped_bytes_percent = 25, .transport.all_must_arrive = true},
    {"dead-line", "the tallier's serial line stays open and carries nothing", SIM_BOTH,
     .faults.mishap = sim_kill_line},

    {"everything", "all of the short-lived faults together", SIM_BOTH,
     .faults = {.weather = {.loss_percent = 20, .burst_percent = 10,
                            .acknowledgement_loss_percent = 10, .sixfold_percent = 5,
                            .reordering_percent = 15, .corruption_percent = 3, .receive_slots = 6,
                            .boot_text_percent = 5, .dropped_bytes_percent = 5,
                            .failed_write_percent = 3},
                .mishap = sim_any_mishap},
     .transport.storm_ms = 12000},

    {"three-lossy-hops", "5 guardians, with 30% loss on each of 3 hops from start to finish",
     SIM_ELECTION, .layout = {.guardians = 5, .hops = 3, .mtu = MESH_MTU_DEFAULT},
     .faults = {.weather.loss_percent = 30, .lasting = true},
     .election = {.quorum = 3, .plain = true}},
    {"smallest-mtu", "5 guardians in the standard group, at an MTU of 250 and 10% loss",
     SIM_ELECTION, .layout = {.guardians = 5, .hops = 3, .mtu = MESH_MTU_MIN},
     .faults = {.weather.loss_percent = 10, .lasting = true},
     .election = {.quorum = 3, .standard_group = true}, .slow = true},
    {"sixteen-guardians", "16 guardians on 5 levels below the root, at 5% loss",
     SIM_ELECTION, .layout = {.guardians = 16, .hops = 5, .mtu = MESH_MTU_DEFAULT},
     .faults = {.weather.loss_percent = 5, .lasting = true}, .election.quorum = 9,
     .slow = true},
    {"tallier-unplugged", "the tallier is unplugged from the charter until every key is live",
     SIM_ELECTION, .faults.weather.loss_percent = 20, .election.tallier_unplugged = true},
    {"worn-flash", "one storage write in ten fails, half of them silently, and power is cut",
     SIM_ELECTION, .faults = {.weather.failed_write_percent = 10, .mishap = sim_cut_any_power}},
    {"damaged-key-store", "one board loses both copies of its key store, and another loses one",
     SIM_ELECTION, .layout.guardians = 3,
     .election = {.quorum = 2, .nobody_switched_off = true, .key_stores_damaged = true}},

    {"each-datagram-dropped", "every datagram and serial frame of one election dropped, in turn",
     SIM_ELECTION, .layout = {.guardians = 3, .hops = 2, .mtu = MESH_MTU_DEFAULT},
     .sweep = SIM_SWEEP_DATAGRAMS, .election = {.quorum = 2, .plain = true}},
    {"each-write-cut", "power cut at every storage write of one election, torn in four ways",
     SIM_ELECTION, .layout = {.guardians = 3, .hops = 2, .mtu = MESH_MTU_DEFAULT},
     .sweep = SIM_SWEEP_WRITES, .election = {.quorum = 2, .nobody_switched_off = true}},
};
/* clang-format on */

const sim_scenario *sim_scenario_at(size_t index) {
    return index < sizeof SCENARIOS / sizeof SCENARIOS[0] ? &SCENARIOS[index] : NULL;
}
