/* How the emulated board reaches its devices: each call of bm_port goes down a pipe to the host,
 * which makes it and answers. Both ends are little-endian. */
#ifndef PORT_CALLS_H
#define PORT_CALLS_H

#include <stdint.h>

/* The descriptors that QEMU inherits. */
#define CALL_DESCRIPTOR 100
#define ANSWER_DESCRIPTOR 101

typedef enum {
    CALL_MTU,
    CALL_IDLE, /* ends a step, and is answered when the next should begin */
    CALL_RADIO_PARENT,
    CALL_RADIO_SEND,
    CALL_RADIO_RECEIVE,
    CALL_RADIO_JOIN,
    CALL_SERIAL_WRITE,
    CALL_SERIAL_READ,
    CALL_RANDOM,
    CALL_KEY_LOAD,
    CALL_KEY_SAVE,
    CALL_FLASH_READ,
    CALL_FLASH_WRITE,
    CALL_FLASH_ERASE,
    CALL_BUTTON,
} port_function;

/* Each of these is followed by `size` bytes. */
typedef struct {
    uint32_t function;
    uint32_t argument;
    uint32_t size;
    uint32_t capacity; /* for the answer's bytes */
} port_call;

typedef struct {
    uint32_t result;
    uint32_t size;
} port_answer;

#endif
