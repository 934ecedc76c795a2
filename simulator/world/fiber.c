/* ucontext enters a new stack, and _longjmp does the switching from then on: swapcontext would make
 * a system call each time. The fortified longjmp refuses to change stacks. */
#undef _FORTIFY_SOURCE
#define _DEFAULT_SOURCE

#include "fiber.h"

#include <stdlib.h>
#include <ucontext.h>

/* AddressSanitizer has to be told of each change of stack. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#define LEAVING(saved, stack, size) __sanitizer_start_switch_fiber(saved, stack, size)
#define ARRIVED(saved, stack, size) __sanitizer_finish_switch_fiber(saved, stack, size)
#else
#define LEAVING(saved, stack, size) ((void)(saved))
#define ARRIVED(saved, stack, size) ((void)(saved))
#endif

static sim_fiber *beginning;

static void trampoline(void) {
    sim_fiber *fiber = beginning;
    ARRIVED(fiber->own_frames, &fiber->caller_stack, &fiber->caller_stack_size);
    fiber->body();
}

static void begin(sim_fiber *fiber) {
    static ucontext_t context;
    beginning = fiber;
    fiber->has_begun = true;
    if (getcontext(&context) == 0) {
        context.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = sizeof fiber->stack};
        makecontext(&context, trampoline, 0);
        setcontext(&context);
    }
    abort();
}

void sim_fiber_reset(sim_fiber *fiber, void (*body)(void)) {
    fiber->body = body;
    fiber->has_begun = false;
    fiber->own_frames = NULL;
}

void sim_fiber_resume(sim_fiber *fiber) {
    if (_setjmp(fiber->caller) == 0) {
        LEAVING(&fiber->caller_frames, fiber->stack, sizeof fiber->stack);
        if (!fiber->has_begun) {
            begin(fiber);
        }
        _longjmp(fiber->own, 1);
    }
    ARRIVED(fiber->caller_frames, NULL, NULL);
}

void sim_fiber_yield(sim_fiber *fiber) {
    if (_setjmp(fiber->own) == 0) {
        LEAVING(&fiber->own_frames, fiber->caller_stack, fiber->caller_stack_size);
        _longjmp(fiber->caller, 1);
    }
    ARRIVED(fiber->own_frames, &fiber->caller_stack, &fiber->caller_stack_size);
}
