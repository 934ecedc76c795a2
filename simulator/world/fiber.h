/* A call stack of a board's own, so that it can stop in the middle of its arithmetic while the
 * others run, and lose power in the middle of a write. */
#ifndef SIM_FIBER_H
#define SIM_FIBER_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    _Alignas(max_align_t) uint8_t stack[128 * 1024];
    void (*body)(void);
    bool has_begun;
    jmp_buf own;
    jmp_buf caller;

    /* For AddressSanitizer. */
    void *own_frames;
    void *caller_frames;
    const void *caller_stack;
    size_t caller_stack_size;
} sim_fiber;

/* Abandons whatever the fiber was doing. `body` never returns. */
void sim_fiber_reset(sim_fiber *fiber, void (*body)(void));

/* Runs the fiber until it yields. */
void sim_fiber_resume(sim_fiber *fiber);
void sim_fiber_yield(sim_fiber *fiber);

#endif
