#include "line.h"

#include "log.h"
#include "processor.h"

/* 921,600 baud. */
#define BYTE_US 11U
#define USB_LATENCY_US 1000U
#define MOST_DROPPED_BYTES 40U

static const char BOOT_TEXT[] =
    "ESP-ROM:esp32c3\r\nrst:0x1 (POWERON),boot:0xc\r\nentry 0x403cc710\r\n";
#define BOOT_TEXT_SIZE (sizeof BOOT_TEXT - 1)

typedef struct {
    sim_board *board;
    size_t size;
    uint8_t bytes[MESH_TERMINAL_OUTPUT_SIZE + BOOT_TEXT_SIZE];
} chunk;

static void arrive_at_computer(void *subject) {
    const chunk *arrived = subject;
    arrived->board->line.to_computer(&arrived->board->computer, arrived->bytes, arrived->size);
}

/* What the board's buffer cannot hold is lost. */
static void arrive_at_board(void *subject) {
    const chunk *arrived = subject;
    sim_line *line = &arrived->board->line;
    if (arrived->board->powered) {
        size_t room = sizeof line->received - line->waiting;
        size_t size = arrived->size < room ? arrived->size : room;
        memcpy(line->received + line->waiting, arrived->bytes, size);
        line->waiting += size;
        sim_board_wake(arrived->board);
    }
}

static void drop_bytes(sim_world *world, chunk *frame) {
    size_t start = sim_between(&world->random, 0, (uint32_t)frame->size - 1);
    size_t end = start + sim_between(&world->random, 1, MOST_DROPPED_BYTES);
    end = end < frame->size ? end : frame->size;
    sim_log_fault(world, "serial line %u drops %zu bytes", frame->board->number, end - start);
    memmove(frame->bytes + start, frame->bytes + end, frame->size - end);
    frame->size -= end - start;
}

static void flip_bit(sim_world *world, chunk *frame) {
    uint32_t bit = sim_between(&world->random, 0, 8 * (uint32_t)frame->size - 1);
    sim_log_fault(world, "serial line %u flips a bit in byte %u", frame->board->number, bit / 8);
    frame->bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
}

static void insert_boot_text(sim_world *world, chunk *frame) {
    bool inside = sim_chance(&world->random, 50);
    size_t place = inside ? sim_between(&world->random, 0, (uint32_t)frame->size) : 0;
    sim_log_fault(world, "serial line %u has boot text at byte %zu", frame->board->number, place);
    memmove(frame->bytes + place + BOOT_TEXT_SIZE, frame->bytes + place, frame->size - place);
    memcpy(frame->bytes + place, BOOT_TEXT, BOOT_TEXT_SIZE);
    frame->size += BOOT_TEXT_SIZE;
}

static void carry(sim_board *board, uint64_t *busy_until_us, sim_handler arrive,
                  const uint8_t *bytes, size_t size) {
    sim_world *world = board->world;
    *busy_until_us = sim_later(sim_now_us(world), *busy_until_us) + size * BYTE_US;
    if (board->line.dead || sim_sweep_hits(world, SIM_SWEEP_DATAGRAMS)) {
        sim_log_fault(world, "serial line %u loses a frame", board->number);
        return;
    }
    chunk frame = {.board = board, .size = size};
    memcpy(frame.bytes, bytes, size);
    if (sim_chance(&world->random, world->rates.flipped_bit_percent)) {
        flip_bit(world, &frame);
    }
    if (sim_chance(&world->random, world->rates.dropped_bytes_percent)) {
        drop_bytes(world, &frame);
    }
    if (arrive == arrive_at_computer &&
        sim_chance(&world->random, world->rates.boot_text_percent)) {
        insert_boot_text(world, &frame);
    }
    sim_schedule_copy(&world->events, *busy_until_us + USB_LATENCY_US, arrive, &frame,
                      sizeof frame);
}

static bool has_room(const sim_board *board, uint64_t busy_until_us, size_t size) {
    return busy_until_us + size * BYTE_US <=
           sim_now_us(board->world) + (uint64_t)SIM_LINE_BUFFER_SIZE * BYTE_US;
}

bool sim_line_write(void *context, const uint8_t *bytes, size_t size) {
    sim_board *board = context;
    if (size == 0 || size > MESH_TERMINAL_OUTPUT_SIZE) {
        sim_fail(board->world, "board %u wrote a frame of %zu bytes", board->number, size);
        return false;
    }
    if (!has_room(board, board->line.to_computer_busy_until_us, size)) {
        return false;
    }
    if (board->computer.plugged_in) {
        carry(board, &board->line.to_computer_busy_until_us, arrive_at_computer, bytes, size);
    }
    return true;
}

size_t sim_line_read(void *context, uint8_t *out, size_t capacity) {
    sim_line *line = &((sim_board *)context)->line;
    size_t size = line->waiting < capacity ? line->waiting : capacity;
    memcpy(out, line->received, size);
    line->waiting -= size;
    memmove(line->received, line->received + size, line->waiting);
    return size;
}

void sim_line_print_boot_text(sim_board *board) {
    sim_line_write(board, (const uint8_t *)BOOT_TEXT, BOOT_TEXT_SIZE);
}

bool sim_line_has_room_to_board(const sim_board *board) {
    return has_room(board, board->line.to_board_busy_until_us, MESH_TERMINAL_OUTPUT_SIZE);
}

void sim_line_write_to_board(sim_board *board, const uint8_t *bytes, size_t size) {
    carry(board, &board->line.to_board_busy_until_us, arrive_at_board, bytes, size);
}
