/* A call stack of a board's own, so that it can stop in the middle of its arithmetic while the
 * others run, and lose power in the middle of a write. */
#ifndef SIM_FIBER_H
#define SIM_FIBER_H

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

typedef struct {
    _Alignas(max_align_t) uint8_t stack[128 * 1024];
    ucontext_t own;
    ucontext_t caller;
    const void *caller_stack;
    size_t caller_stack_size;
} sim_fiber;

/* Abandons whatever the fiber was doing. `body` calls sim_fiber_entered first, and never returns.
 */
void sim_fiber_reset(sim_fiber *fiber, void (*body)(void));
void sim_fiber_entered(sim_fiber *fiber);

/* Runs the fiber until it yields. */
void sim_fiber_resume(sim_fiber *fiber);
void sim_fiber_yield(sim_fiber *fiber);

#endif
