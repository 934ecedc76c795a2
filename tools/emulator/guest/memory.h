/* How much of the emulated board's RAM its stack has used. There is no heap. */
#ifndef GUEST_MEMORY_H
#define GUEST_MEMORY_H

#include <stdint.h>

/* Fills all RAM between the static data and the stack with a pattern, and returns how much. */
uint32_t stack_paint(void);

/* How much of the pattern the stack has not yet reached. */
uint32_t stack_unused_bytes(void);

#endif
