#include "processor.h"

#include "log.h"

#define STEP_US 50U
#define MOST_STEPS_WITHOUT_IDLE 20000U

static sim_board *running;

sim_board *sim_board_running(void) {
    return running;
}

static void pause_for(sim_board *board, uint64_t duration_us) {
    sim_set_timer(&board->world->events, &board->timer, sim_now_us(board->world) + duration_us);
    sim_fiber_yield(&board->fiber);
}

void sim_board_spend(sim_board *board, uint32_t duration_us) {
    board->steps_without_idling = 0;
    pause_for(board, duration_us);
}

static void idle_for(sim_board *board, uint32_t idle_ms) {
    board->steps_without_idling = idle_ms == 0 ? board->steps_without_idling + 1 : 0;
    if (board->steps_without_idling > MOST_STEPS_WITHOUT_IDLE) {
        sim_fail(board->world, "board %u never idles", board->number);
    }
    board->idle = idle_ms != 0 && board->radio.waiting == 0 && board->line.waiting == 0;
    pause_for(board, board->idle ? sim_us(idle_ms) : STEP_US);
    board->idle = false;
}

static void main_loop(void) {
    sim_board *board = running;
    board->program->start(board);
    for (;;) {
        idle_for(board, board->program->step(board));
    }
}

static void on_timer(void *subject) {
    sim_board *board = subject;
    if (sim_now_us(board->world) < board->stalled_until_us) {
        board->idle = false;
        sim_set_timer(&board->world->events, &board->timer, board->stalled_until_us);
        return;
    }
    running = board;
    sim_fiber_resume(&board->fiber);
    running = NULL;
}

void sim_processor_init(sim_board *board) {
    board->timer = (sim_timer){SIM_NEVER, on_timer, board};
}

void sim_processor_start(sim_board *board) {
    sim_fiber_reset(&board->fiber, main_loop);
    sim_set_timer(&board->world->events, &board->timer, sim_now_us(board->world));
}

void sim_processor_stop(sim_board *board) {
    board->idle = false;
    sim_set_timer(&board->world->events, &board->timer, SIM_NEVER);
}

void sim_board_wake(sim_board *board) {
    if (board->idle) {
        board->idle = false;
        sim_set_timer(&board->world->events, &board->timer, sim_now_us(board->world) + STEP_US);
    }
}

uint32_t sim_board_now_ms(const sim_board *board) {
    return board->clock_offset_ms + (uint32_t)(sim_now_us(board->world) / 1000);
}
