#include "fiber.h"

#include <stdlib.h>

/* AddressSanitizer has to be told of each change of stack. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#define LEAVING(saved, stack, size) __sanitizer_start_switch_fiber(saved, stack, size)
#define ARRIVED(saved, stack, size) __sanitizer_finish_switch_fiber(saved, stack, size)
#else
#define LEAVING(saved, stack, size) ((void)(saved))
#define ARRIVED(saved, stack, size) ((void)(stack))
#endif

static void must_succeed(int status) {
    if (status != 0) {
        abort();
    }
}

void sim_fiber_reset(sim_fiber *fiber, void (*body)(void)) {
    must_succeed(getcontext(&fiber->own));
    fiber->own.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = sizeof fiber->stack};
    fiber->own.uc_link = NULL;
    makecontext(&fiber->own, body, 0);
}

void sim_fiber_entered(sim_fiber *fiber) {
    ARRIVED(NULL, &fiber->caller_stack, &fiber->caller_stack_size);
}

void sim_fiber_resume(sim_fiber *fiber) {
    void *saved = NULL;
    LEAVING(&saved, fiber->stack, sizeof fiber->stack);
    must_succeed(swapcontext(&fiber->caller, &fiber->own));
    ARRIVED(saved, NULL, NULL);
}

void sim_fiber_yield(sim_fiber *fiber) {
    void *saved = NULL;
    LEAVING(&saved, fiber->caller_stack, fiber->caller_stack_size);
    must_succeed(swapcontext(&fiber->own, &fiber->caller));
    ARRIVED(saved, &fiber->caller_stack, &fiber->caller_stack_size);
}
