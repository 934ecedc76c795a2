#include "memory.h"

#define PAINT 0xA5C3F00FU

/* From picolibc's linker script. */
extern volatile uint32_t __bss_end[];

uint32_t stack_paint(void) {
    uintptr_t stack_pointer;
    __asm__ volatile("mv %0, sp" : "=r"(stack_pointer));
    const uint32_t size = stack_pointer - (uintptr_t)__bss_end;
    for (uint32_t i = 0; i < size / sizeof(uint32_t); i++) {
        __bss_end[i] = PAINT;
    }
    return size;
}

uint32_t stack_unused_bytes(void) {
    uint32_t words = 0;
    while (__bss_end[words] == PAINT) {
        words++;
    }
    return words * sizeof(uint32_t);
}
