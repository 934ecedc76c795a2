#include "board.h"

#include "world.h"

#define STEP_US 50U
#define MOST_STEPS_WITHOUT_REST 20000U
#define LEAST_OUTAGE_MS 200U
#define MOST_OUTAGE_MS 1500U

static sim_board *running;

sim_board *sim_board_running(void) {
    return running;
}

static void pause_for(sim_board *board, uint64_t duration_us) {
    sim_set_alarm(&board->world->agenda, &board->alarm, sim_now_us(board->world) + duration_us);
    sim_fiber_yield(&board->fiber);
}

void sim_board_spend(sim_board *board, uint32_t duration_us) {
    board->steps_without_rest = 0;
    pause_for(board, duration_us);
}

static void rest(sim_board *board, uint32_t rest_ms) {
    board->steps_without_rest = rest_ms == 0 ? board->steps_without_rest + 1 : 0;
    if (board->steps_without_rest > MOST_STEPS_WITHOUT_REST) {
        sim_fail(board->world, "board %u spins without resting", board->number);
    }
    board->resting = rest_ms != 0 && board->radio.waiting == 0 && board->line.waiting == 0;
    pause_for(board, board->resting ? sim_us(rest_ms) : STEP_US);
    board->resting = false;
}

static void main_loop(void) {
    sim_board *board = running;
    board->program->start(board);
    for (;;) {
        rest(board, board->program->step(board));
    }
}

static void wake(void *subject) {
    sim_board *board = subject;
    if (sim_now_us(board->world) < board->stalled_until_us) {
        board->resting = false;
        sim_set_alarm(&board->world->agenda, &board->alarm, board->stalled_until_us);
        return;
    }
    running = board;
    sim_fiber_resume(&board->fiber);
    running = NULL;
}

void sim_board_init(sim_board *board, sim_world *world, uint32_t number) {
    memset(board, 0, offsetof(sim_board, port));
    board->world = world;
    board->number = number;
    board->entropy.state = sim_draw(&world->random);
    board->alarm = (sim_alarm){SIM_NEVER, wake, board};
    board->radio.address = ++world->last_radio_address;
    sim_computer_init(&board->computer, board);
}

/* One boot in four has its clock wrap within the first ten seconds. */
static uint32_t draw_clock_ms(sim_random *random) {
    return sim_chance(random, 25) ? UINT32_MAX - sim_between(random, 0, 10000) : 0;
}

void sim_board_switch_on(sim_board *board) {
    sim_world *world = board->world;
    if (board->powered || board->gone) {
        return;
    }
    sim_trace(world, "board %u starts", board->number);
    board->powered = true;
    board->boots++;
    board->clock_offset_ms = draw_clock_ms(&world->random) - (uint32_t)(sim_now_us(world) / 1000);
    sim_line_print_boot_text(board);
    sim_fiber_reset(&board->fiber, main_loop);
    sim_set_alarm(&world->agenda, &board->alarm, sim_now_us(world));
}

void sim_board_switch_off(sim_board *board) {
    board->powered = false;
    board->resting = false;
    board->button_down = false;
    board->light = BM_LIGHT_BLANK;
    board->radio.joined = false;
    board->radio.waiting = 0;
    board->line.waiting = 0;
    sim_set_alarm(&board->world->agenda, &board->alarm, SIM_NEVER);
}

static void restore_power(void *board) {
    sim_board_switch_on(board);
}

void sim_board_cut_power(sim_board *board) {
    sim_world *world = board->world;
    if (board->powered) {
        sim_fault(world, "board %u loses power", board->number);
        sim_board_switch_off(board);
        sim_book(&world->agenda, sim_some_time_in(world, LEAST_OUTAGE_MS, MOST_OUTAGE_MS),
                 restore_power, board);
    }
}

static void cut_power(void *board) {
    sim_board_cut_power(board);
}

void sim_board_cut_power_at(sim_board *board, uint64_t due_us) {
    sim_book(&board->world->agenda, due_us, cut_power, board);
}

void sim_board_remove(sim_board *board) {
    sim_trace(board->world, "board %u is switched off for good", board->number);
    sim_board_switch_off(board);
    board->gone = true;
    sim_radio_release_children(board);
}

void sim_board_nudge(sim_board *board) {
    if (board->resting) {
        board->resting = false;
        sim_set_alarm(&board->world->agenda, &board->alarm, sim_now_us(board->world) + STEP_US);
    }
}

uint32_t sim_board_now_ms(const sim_board *board) {
    return board->clock_offset_ms + (uint32_t)(sim_now_us(board->world) / 1000);
}
