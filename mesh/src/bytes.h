/* Big-endian numbers, and comparisons of clocks and counters that wrap. */
#ifndef MESH_BYTES_H
#define MESH_BYTES_H

#include <stdbool.h>
#include <stdint.h>

static inline void mesh_put16(uint8_t *out, uint32_t value) {
    out[0] = (uint8_t)(value >> 8);
    out[1] = (uint8_t)value;
}

static inline void mesh_put32(uint8_t *out, uint32_t value) {
    mesh_put16(out, value >> 16);
    mesh_put16(out + 2, value);
}

static inline uint32_t mesh_get16(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static inline uint32_t mesh_get32(const uint8_t *bytes) {
    return mesh_get16(bytes) << 16 | mesh_get16(bytes + 2);
}

static inline bool mesh_is_after(uint32_t later, uint32_t earlier) {
    return later != earlier && later - earlier < 0x80000000U;
}

/* What is left of a wait that began at `start_ms`. */
static inline uint32_t mesh_remaining_ms(uint32_t now_ms, uint32_t start_ms, uint32_t wait_ms) {
    uint32_t waited_ms = now_ms - start_ms;
    return waited_ms < wait_ms ? wait_ms - waited_ms : 0;
}

static inline uint32_t mesh_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

#endif
