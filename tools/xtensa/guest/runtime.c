/* What the program needs to run as a Linux process under qemu-xtensa. The chips' own C library
 * calls into their ROM, so it is not linked. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    READ = 12,
    WRITE = 13,
    EXIT = 118
};

static int system_call(int number, int first, const void *second, size_t third) {
    register int a2 __asm__("a2") = number;
    register int a6 __asm__("a6") = first;
    register const void *a3 __asm__("a3") = second;
    register size_t a4 __asm__("a4") = third;
    __asm__ volatile("syscall" : "+r"(a2) : "r"(a6), "r"(a3), "r"(a4) : "memory");
    return a2;
}

ssize_t read(int file, void *out, size_t size) {
    return system_call(READ, file, out, size);
}

ssize_t write(int file, const void *bytes, size_t size) {
    return system_call(WRITE, file, bytes, size);
}

void _exit(int status) {
    for (;;) {
        system_call(EXIT, status, NULL, 0);
    }
}

void abort(void) {
    _exit(EXIT_FAILURE);
}

/* The first frame has no caller, but needs room below it for one to be spilled to. */
__asm__(".text\n.align 4\n.global _start\n"
        "_start: addi a4, a1, -32\n s32i a1, a4, 4\n addi a1, a1, -16\n"
        "call4 main\n call4 _exit");

void *memcpy(void *out, const void *bytes, size_t size) {
    return memmove(out, bytes, size);
}

void *memmove(void *out, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        size_t at = (uintptr_t)out < (uintptr_t)bytes ? i : size - 1 - i;
        ((uint8_t *)out)[at] = ((const uint8_t *)bytes)[at];
    }
    return out;
}

void *memset(void *out, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)out)[i] = (uint8_t)byte;
    }
    return out;
}

/* Stops at the first difference, as the real one does, so that using it on a secret shows. */
int memcmp(const void *a, const void *b, size_t size) {
    int difference = 0;
    for (size_t i = 0; i < size && difference == 0; i++) {
        difference = ((const uint8_t *)a)[i] - ((const uint8_t *)b)[i];
    }
    return difference;
}

size_t strlen(const char *text) {
    size_t size = 0;
    while (text[size] != 0) {
        size++;
    }
    return size;
}
