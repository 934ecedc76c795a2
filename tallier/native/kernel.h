/* The ways to do the arithmetic. All give the same results. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stdbool.h>

/* From the slowest to the fastest. */
typedef enum {
    KERNEL_OPENSSL,
    KERNEL_AVX2,
    KERNEL_IFMA,
    KERNEL_COUNT
} kernel;

/* Whether it was built, and this processor and its operating system can run it. */
bool kernel_is_usable(kernel which);

#endif
