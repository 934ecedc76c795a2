#include "pool.h"

#include <string.h>

/* Book-keeping is a header for each message, and under 1/32 of its size for its fragments. */
#define HEADER_ALLOWANCE 192U

static uint32_t aligned(uint32_t size) {
    return (size + FRAG_POOL_ALIGNMENT - 1) & ~(FRAG_POOL_ALIGNMENT - 1);
}

uint32_t frag_pool_memory_size(uint32_t message_bytes) {
    return aligned(message_bytes + message_bytes / 32 + HEADER_ALLOWANCE + FRAG_POOL_RESERVE);
}

void frag_pool_init(frag_pool *pool, uint8_t *memory, uint32_t size) {
    *pool = (frag_pool){.bytes = memory, .capacity = size - FRAG_POOL_RESERVE};
}

uint32_t frag_pool_room(const frag_pool *pool) {
    return pool->capacity - (pool->used - pool->reserve_used);
}

bool frag_pool_reserve_fits(const frag_pool *pool, uint32_t size) {
    return size <= FRAG_POOL_RESERVE - pool->reserve_used;
}

void *frag_pool_add(frag_pool *pool, uint32_t size, bool urgent) {
    bool in_reserve = urgent && frag_pool_reserve_fits(pool, size);
    if (!in_reserve && size > frag_pool_room(pool)) {
        return NULL;
    }
    frag_record *record = (void *)(pool->bytes + pool->used);
    memset(record, 0, aligned(size));
    record->size = aligned(size);
    record->in_reserve = in_reserve;
    pool->used += record->size;
    pool->reserve_used += in_reserve ? record->size : 0;
    return record;
}

static uint32_t offset_of(const frag_pool *pool, const void *record) {
    return (uint32_t)((const uint8_t *)record - pool->bytes);
}

static void *record_at(const frag_pool *pool, uint32_t offset) {
    return offset < pool->used ? pool->bytes + offset : NULL;
}

void *frag_pool_next(const frag_pool *pool, const void *record) {
    const frag_record *header = record;
    return record_at(pool, header == NULL ? 0 : offset_of(pool, header) + header->size);
}

void frag_pool_shrink(frag_pool *pool, void *record, uint32_t size) {
    frag_record *header = record;
    uint32_t end = offset_of(pool, record) + header->size;
    uint32_t freed = header->size - aligned(size);
    header->size -= freed;
    pool->reserve_used -= header->in_reserve ? freed : 0;
    memmove(pool->bytes + end - freed, pool->bytes + end, pool->used - end);
    pool->used -= freed;
}

void *frag_pool_remove(frag_pool *pool, void *record) {
    frag_pool_shrink(pool, record, 0);
    return record_at(pool, offset_of(pool, record));
}
