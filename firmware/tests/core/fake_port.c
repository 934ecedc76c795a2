#include "fake_port.h"

#include <stdlib.h>
#include <string.h>

void fake_machine_init(fake_machine *machine, uint32_t seed) {
    memset(machine, 0, sizeof *machine);
    for (unsigned place = 0; place < BM_KEY_PLACES; place++) {
        machine->copies[place].state = BM_LOAD_ABSENT;
    }
    machine->random_state = seed;
}

static write_result next_result(fake_machine *machine) {
    machine->writes++;
    if (machine->power_is_gone) {
        return WRITE_REFUSED;
    }
    machine->worn_out |= machine->wears_out && machine->good_writes == 0;
    if (machine->worn_out) {
        return WRITE_IGNORED;
    }
    if (machine->good_writes > 0) {
        machine->good_writes--;
        return WRITE_WORKS;
    }
    write_result result = machine->result;
    machine->result = WRITE_WORKS;
    machine->power_is_gone = result == WRITE_TORN;
    return result;
}

static size_t bytes_done(const fake_machine *machine, write_result result, size_t size) {
    if (result == WRITE_TORN) {
        return machine->torn_size < size ? machine->torn_size : size;
    }
    return result == WRITE_WORKS ? size : 0;
}

static bool reports_success(write_result result) {
    return result == WRITE_WORKS || result == WRITE_IGNORED;
}

static bm_load_result key_load(void *context, unsigned index, uint8_t *out, size_t capacity,
                               size_t *size) {
    const key_copy *copy = &((fake_machine *)context)->copies[index];
    if (copy->state != BM_LOAD_OK || copy->size > capacity) {
        return copy->state == BM_LOAD_ABSENT ? BM_LOAD_ABSENT : BM_LOAD_FAILED;
    }
    memcpy(out, copy->bytes, copy->size);
    *size = copy->size;
    return BM_LOAD_OK;
}

static bool key_save(void *context, unsigned index, const uint8_t *bytes, size_t size) {
    fake_machine *machine = context;
    key_copy *copy = &machine->copies[index];
    write_result result = next_result(machine);
    if (result == WRITE_WORKS || result == WRITE_TORN) {
        *copy = (key_copy){.state = BM_LOAD_OK, .size = bytes_done(machine, result, size)};
        memcpy(copy->bytes, bytes, copy->size);
    }
    return reports_success(result);
}

static uint8_t *flash_at(fake_machine *machine, uint32_t offset, size_t size) {
    if (offset + size > BM_FLASH_SIZE) {
        abort();
    }
    return machine->flash + offset;
}

static bool flash_read(void *context, uint32_t offset, uint8_t *out, size_t size) {
    memcpy(out, flash_at(context, offset, size), size);
    return true;
}

static bool flash_write(void *context, uint32_t offset, const uint8_t *bytes, size_t size) {
    uint8_t *cells = flash_at(context, offset, size);
    write_result result = next_result(context);
    for (size_t i = bytes_done(context, result, size); i-- > 0;) {
        cells[i] &= bytes[i];
    }
    return reports_success(result);
}

static bool flash_erase(void *context, uint32_t offset) {
    write_result result = next_result(context);
    memset(flash_at(context, offset, BM_FLASH_SECTOR_SIZE), 0xFF,
           bytes_done(context, result, BM_FLASH_SECTOR_SIZE));
    return reports_success(result);
}

static bool draw_random(void *context, uint8_t *out, size_t size) {
    fake_machine *machine = context;
    for (size_t i = 0; i < size; i++) {
        machine->random_state = machine->random_state * 1664525U + 1013904223U;
        out[i] = (uint8_t)(machine->random_state >> 24);
    }
    return true;
}

static bool button_pressed(void *context) {
    fake_machine *machine = context;
    bool pressed = machine->button_down;
    machine->button_down = false;
    return pressed;
}

static uint32_t always_zero(void *context) {
    (void)context;
    return 0;
}

static bool radio_send(void *context, mesh_neighbour to, const uint8_t *datagram, size_t size) {
    (void)context, (void)to, (void)datagram, (void)size;
    return true;
}

static size_t radio_receive(void *context, mesh_neighbour *from, uint8_t *out, size_t capacity) {
    (void)context, (void)from, (void)out, (void)capacity;
    return 0;
}

static bool serial_write(void *context, const uint8_t *bytes, size_t size) {
    (void)context, (void)bytes, (void)size;
    return true;
}

static size_t serial_read(void *context, uint8_t *out, size_t capacity) {
    (void)context, (void)out, (void)capacity;
    return 0;
}

static void radio_join(void *context, const bm_radio_settings *settings) {
    (void)context, (void)settings;
}

static void show(void *context, bm_light light) {
    (void)context, (void)light;
}

static void describe(void *context, bm_machine *machine) {
    (void)context, (void)machine;
}

const bm_port fake_port = {
    .io = {.radio_parent = always_zero,
           .radio_send = radio_send,
           .radio_receive = radio_receive,
           .serial_write = serial_write,
           .serial_read = serial_read},
    .now_ms = always_zero,
    .random = draw_random,
    .key_load = key_load,
    .key_save = key_save,
    .flash_read = flash_read,
    .flash_write = flash_write,
    .flash_erase = flash_erase,
    .radio_join = radio_join,
    .button_pressed = button_pressed,
    .show = show,
    .describe = describe,
    .mtu = 1400,
};
