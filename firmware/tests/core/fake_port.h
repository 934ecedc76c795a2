/* A machine in memory, with no radio and no serial line, whose storage fails as it is told to. */
#ifndef FAKE_PORT_H
#define FAKE_PORT_H

#include "port.h"

typedef enum {
    WRITE_WORKS,
    WRITE_REFUSED,
    /* Does nothing, and reports success. */
    WRITE_IGNORED,
    /* Does the first `torn_size` bytes, and then the power is gone: every later write is refused.
     */
    WRITE_TORN,
} write_result;

typedef struct {
    bm_load_result state;
    size_t size;
    uint8_t bytes[BM_KEY_COPY_MAX_SIZE];
} key_copy;

typedef struct {
    key_copy copies[BM_KEY_PLACES];
    /* Saves, writes and erasures all count. This many more work, and the next has this `result`. */
    unsigned good_writes;
    write_result result;
    size_t torn_size;
    bool power_is_gone;
    /* Every write has the result WRITE_IGNORED. */
    bool worn_out;
    /* It becomes so after the good writes. */
    bool wears_out;
    unsigned writes;

    uint32_t random_state;
    bool button_down;
    uint8_t flash[BM_FLASH_SIZE];
} fake_machine;

/* Its context is a fake_machine. */
extern const bm_port fake_port;

/* No key store, and flash that has to be erased before it is written. */
void fake_machine_init(fake_machine *machine, uint32_t seed);

#endif
