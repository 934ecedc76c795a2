#include "election.h"

#include "invariants.h"
#include "node/node.h"
#include "question.h"
#include "steps.h"
#include "world/board.h"
#include "world/firmware.h"
#include "world/log.h"
#include "world/storage.h"

#define INJECTION_MS 90000U
#define FAULT_GAP_MS 1500U
#define TIMEOUT_MS 600000U
#define ENROLMENT_TIMEOUT_MS 60000U

static void start_board(sim_board *board) {
    sim_start_node(board);
    sim_check_board(board->program_context, board);
}

static uint32_t step_board(sim_board *board) {
    uint32_t idle_ms = bm_node_step(&board->node);
    sim_check_board(board->program_context, board);
    return idle_ms;
}

static void switch_on(sim_election *election) {
    static const sim_program guardian = {start_board, step_board};
    for (uint32_t number = 0; number <= election->world->guardians; number++) {
        sim_board *board = &election->world->boards[number];
        board->program = &guardian;
        board->program_context = election;
        board->computer.serve = sim_hear_answers;
        board->computer.program_context = election;
        sim_storage_fit(board);
        sim_board_switch_on(board);
    }
}

/* All but the roster, which enrolment fills in. */
static void draft_charter(sim_election *election) {
    const sim_election_plan *plan = &election->plan;
    sim_random *random = &election->world->random;
    uint32_t guardians = election->world->guardians;
    pb_Charter *charter = &election->charter;
    *charter =
        (pb_Charter){.attempt = 1, .title = "Drop test", .roster_count = (pb_size_t)guardians};
    charter->suite = plan->suite != pb_SUITE_UNKNOWN ? plan->suite : pb_SUITE_TEST;
    charter->policy = !plan->plain && sim_chance(random, 25) ? pb_POLICY_BUTTON : pb_POLICY_AUDITED;
    charter->quorum = plan->quorum != 0 ? plan->quorum : sim_between(random, 1, guardians);
    sim_fill(random, charter->election_id, sizeof charter->election_id);
    sim_fill(random, charter->manifest_hash, sizeof charter->manifest_hash);
    sim_fill(random, election->tallier_seed, sizeof election->tallier_seed);
    if (!bm_identity_key(charter->tallier_key, election->tallier_seed)) {
        sim_fail(election->world, "the tallier's key could not be made");
    }
}

static void switch_some_off(sim_election *election) {
    sim_world *world = election->world;
    uint32_t present = sim_present(election);
    uint32_t spare = (uint32_t)__builtin_popcount(present) - election->charter.quorum;
    uint32_t count = election->plan.nobody_switched_off ? 0 : sim_between(&world->random, 0, spare);
    for (uint32_t off = sim_choose(election, present, count); off != 0; off &= off - 1) {
        sim_board_remove(&world->boards[__builtin_ctz(off)]);
    }
    world->expendable = spare - count;
}

static void fill_box(sim_election *election, sim_box *box, uint32_t ciphertexts) {
    sim_box_fill(box, &election->group, election->confirm.joint_key.bytes, election->charter_digest,
                 ciphertexts, &election->world->random);
}

static void hold_count(sim_election *election) {
    sim_random *random = &election->world->random;
    fill_box(election, &election->box,
             election->plan.plain ? 3 : sim_between(random, 2, SIM_MOST_CIPHERTEXTS));
    if (election->plan.plain) {
        sim_approve_request(election, &election->box);
        sim_lock(election);
    } else {
        /* Holders who change their minds leave the tallier with a quorum's signatures on both. */
        fill_box(election, &election->other_box, 1);
        if (election->charter.policy == pb_POLICY_AUDITED) {
            sim_approve_request(election, &election->other_box);
            sim_approve_over_usb(election, &election->box, election->other_box.holders);
            sim_attack_after_withdrawal(election);
        }
        sim_approve_request(election, &election->box);
        sim_attack_before_lock(election);
        sim_lock(election);
        sim_attack_after_lock(election);
    }
    sim_count(election);
}

void sim_run_election(sim_world *world, const sim_scenario *scenario) {
    static sim_election election;
    sim_injector injector;
    election = (sim_election){.world = world, .plan = scenario->election};
    draft_charter(&election);
    switch_on(&election);
    world->deadline_us = sim_us(ENROLMENT_TIMEOUT_MS);
    sim_enrol(&election);

    sim_injector_begin(&injector, world, &scenario->faults,
                       (sim_injector_timing){INJECTION_MS, FAULT_GAP_MS, TIMEOUT_MS});
    sim_approve_charter(&election);
    if (election.plan.tallier_unplugged) {
        sim_wait_without_tallier(&election);
    }
    sim_await_key(&election);
    if (election.plan.key_stores_damaged && !sim_failed(world)) {
        sim_damage_key_stores(&election);
    }
    if (!sim_failed(world)) {
        switch_some_off(&election);
        election.group = sim_group_open(election.charter.suite);
        hold_count(&election);
        sim_group_close(&election.group);
    }
}
