#include "transport.h"

#include "ledger.h"
#include "world/board.h"
#include "world/computer.h"
#include "world/firmware.h"
#include "world/log.h"
#include "world/processor.h"
#include "world/world.h"

#define INJECTION_MS 4000U
#define FAULT_GAP_MS 700U
#define FULL_IDLE_MS 20U
#define CHECK_EVERY_MS 250U

#define BATCHES 6U
#define MOST_IN_BATCH 6U
#define MOST_BUSY_MS 600U

typedef struct {
    sim_world *world;
    sim_ledger ledger;
    /* A party that is computing takes no message, which is the transport's back-pressure. */
    uint64_t busy_until_us[SIM_PARTIES];
    uint32_t busy_percent;
} traffic;

static uint32_t ms_until(const sim_world *world, uint64_t due_us) {
    return (uint32_t)((due_us - sim_now_us(world) + 999) / 1000);
}

static uint32_t take_messages(traffic *run, uint32_t party, frag_endpoint *endpoint) {
    sim_world *world = run->world;
    while (sim_now_us(world) >= run->busy_until_us[party]) {
        frag_message origin;
        uint8_t bytes[MESH_MAX_MESSAGE];
        if (!frag_receive(endpoint, &origin, bytes)) {
            return UINT32_MAX;
        }
        sim_ledger_taken(&run->ledger, party, &origin, bytes);
        if (sim_chance(&world->random, run->busy_percent)) {
            run->busy_until_us[party] = sim_some_time_in(world, 1, MOST_BUSY_MS);
        }
    }
    return ms_until(world, run->busy_until_us[party]);
}

static bool send_message(traffic *run, frag_endpoint *endpoint, uint32_t now_ms, uint32_t number) {
    const sim_message *message = &run->ledger.messages[number];
    frag_address peer = sim_party_address(run->world, message->recipient);
    uint8_t bytes[MESH_MAX_MESSAGE];
    sim_message_write(&run->ledger, bytes, number);
    frag_status status =
        peer == FRAG_EVERYONE
            ? frag_broadcast(endpoint, now_ms, bytes, message->size)
            : frag_send(endpoint, now_ms, peer, message->lane, bytes, message->size, number);
    if (status == FRAG_OK) {
        sim_ledger_sent(&run->ledger, number);
    } else if (status == FRAG_INVALID) {
        sim_fail(run->world, "message %u was refused as invalid", number);
    }
    return status == FRAG_OK;
}

static uint32_t send_messages(traffic *run, uint32_t party, frag_endpoint *endpoint,
                              uint32_t now_ms) {
    uint32_t idle_ms = UINT32_MAX;
    for (uint32_t number = 0; number < run->ledger.count; number++) {
        const sim_message *message = &run->ledger.messages[number];
        if (message->sender != party || message->rank != 0) {
            continue;
        }
        if (message->due_us > sim_now_us(run->world)) {
            idle_ms = bm_sooner(idle_ms, ms_until(run->world, message->due_us));
        } else if (!send_message(run, endpoint, now_ms, number)) {
            return bm_sooner(idle_ms, FULL_IDLE_MS);
        }
    }
    return idle_ms;
}

static void take_outcomes(traffic *run, uint32_t party, frag_endpoint *endpoint) {
    frag_outcome outcome;
    while (frag_next_outcome(endpoint, &outcome)) {
        sim_ledger_outcome(&run->ledger, party, &outcome);
    }
}

static uint32_t serve(traffic *run, uint32_t party, frag_endpoint *endpoint, uint32_t now_ms) {
    take_outcomes(run, party, endpoint);
    uint32_t idle_ms = take_messages(run, party, endpoint);
    return bm_sooner(idle_ms, send_messages(run, party, endpoint, now_ms));
}

static uint32_t serve_tallier(sim_computer *computer, frag_endpoint *endpoint) {
    return serve(computer->program_context, SIM_TALLIER, endpoint, sim_computer_now_ms(computer));
}

static void start_board(sim_board *board) {
    sim_start_station(board, board->number == SIM_ROOT, board->world->link_key);
}

static uint32_t step_board(sim_board *board) {
    frag_endpoint *endpoint = mesh_station_endpoint(&board->node.runtime.station);
    uint32_t now_ms = sim_board_now_ms(board);
    uint32_t idle_ms = mesh_station_pump(&board->node.runtime.station, now_ms);
    idle_ms = bm_sooner(idle_ms, serve(board->program_context, board->number, endpoint, now_ms));
    return bm_sooner(idle_ms, frag_idle_ms(endpoint, now_ms));
}

static uint32_t any_party_but(sim_world *world, uint32_t other) {
    uint32_t party = other;
    while (party == other) {
        party = sim_between(&world->random, 0, world->guardians + 1);
        party = party > world->guardians ? SIM_TALLIER : party;
    }
    return party;
}

/* Small ones, the largest, and those that just fill or just spill over a datagram. */
static uint32_t draw_size(sim_world *world) {
    switch (sim_between(&world->random, 0, 7)) {
    case 0:
        return MESH_MAX_MESSAGE;
    case 1:
        return world->mtu - sim_between(&world->random, 20, 70);
    case 2:
    case 3:
        return sim_between(&world->random, SIM_LEAST_MESSAGE, MESH_MAX_MESSAGE);
    default:
        return sim_between(&world->random, SIM_LEAST_MESSAGE, 200);
    }
}

/* Half of the batches keep the pair of the one before, so that sessions are used again. */
static void plan_batches(traffic *run, uint32_t injection_ms, bool must_arrive) {
    sim_world *world = run->world;
    sim_message message = {.must_arrive = must_arrive};
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        if (batch == 0 || sim_chance(&world->random, 50)) {
            message.sender = any_party_but(world, SIM_EVERYONE);
            message.recipient = sim_chance(&world->random, 10)
                                    ? SIM_EVERYONE
                                    : any_party_but(world, message.sender);
        }
        message.due_us = sim_some_time_in(world, 0, injection_ms);
        for (uint32_t left = sim_between(&world->random, 1, MOST_IN_BATCH); left > 0; left--) {
            message.lane = sim_chance(&world->random, 50) ? FRAG_LANE_BULK : FRAG_LANE_CONTROL;
            message.size = draw_size(world);
            sim_ledger_plan(&run->ledger, message);
        }
    }
}

static bool is_gone(const sim_world *world, uint32_t party) {
    return party < SIM_TALLIER && world->boards[party].gone;
}

/* After the repair, every pair that exchanged messages must be able to do so again. */
static void plan_final_messages(traffic *run) {
    sim_world *world = run->world;
    bool planned[SIM_PARTIES][SIM_PARTIES] = {{false}};
    for (uint32_t i = run->ledger.count; i-- > 0;) {
        const sim_message *earlier = &run->ledger.messages[i];
        if (earlier->recipient == SIM_EVERYONE || is_gone(world, earlier->recipient) ||
            planned[earlier->sender][earlier->recipient]) {
            continue;
        }
        planned[earlier->sender][earlier->recipient] = true;
        sim_ledger_plan(&run->ledger, (sim_message){.sender = earlier->sender,
                                                    .recipient = earlier->recipient,
                                                    .lane = earlier->lane,
                                                    .size = draw_size(world),
                                                    .must_arrive = true});
    }
    for (uint32_t number = 0; number <= world->guardians; number++) {
        sim_board_wake(&world->boards[number]);
    }
    sim_computer_wake(sim_tallier(world));
}

static void wait_for_outcomes(traffic *run) {
    while ((run->world->goal = sim_ledger_pending(&run->ledger)) != NULL &&
           sim_wait(run->world, CHECK_EVERY_MS)) {
    }
}

static void switch_on(traffic *run) {
    static const sim_program station = {start_board, step_board};
    sim_world *world = run->world;
    for (uint32_t number = 0; number <= world->guardians; number++) {
        sim_board *board = &world->boards[number];
        board->address = MESH_FIRST_BOARD + 1 + number;
        board->program = &station;
        board->program_context = run;
        sim_board_switch_on(board);
    }
    sim_tallier(world)->serve = serve_tallier;
    sim_tallier(world)->program_context = run;
    sim_computer_plug_in(sim_tallier(world));
}

void sim_run_transport(sim_world *world, const sim_scenario *scenario) {
    const sim_transport_plan *plan = &scenario->transport;
    uint32_t injection_ms = plan->injection_ms != 0 ? plan->injection_ms : INJECTION_MS;
    traffic run = {.world = world,
                   .ledger.world = world,
                   .busy_percent = sim_chance(&world->random, 50) ? 60 : 0};
    sim_injector injector;
    world->expendable = 1;
    switch_on(&run);
    plan_batches(&run, injection_ms, plan->all_must_arrive);
    sim_injector_begin(&injector, world, &scenario->faults,
                       (sim_injector_timing){injection_ms, FAULT_GAP_MS, SIM_OUTCOME_TIMEOUT_MS});
    /* A reboot that was already on its way when the faults ended has happened by then. */
    sim_wait(world, injection_ms + CHECK_EVERY_MS);
    wait_for_outcomes(&run);
    plan_final_messages(&run);
    wait_for_outcomes(&run);
}
