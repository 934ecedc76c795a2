/* Records of any size in one fixed buffer, kept packed and in the order in which they were added.
 * Packing means that free space is never in pieces, and that shrinking or removing a record moves
 * all later ones. A small reserve is open only to urgent records. */
#ifndef FRAG_POOL_H
#define FRAG_POOL_H

#include <stdbool.h>
#include <stdint.h>

#define FRAG_POOL_RESERVE 512U
#define FRAG_POOL_ALIGNMENT 4U

/* The first member of every record. */
typedef struct {
    uint32_t size;
    bool in_reserve;
} frag_record;

typedef struct {
    uint8_t *bytes;
    uint32_t capacity; /* without the reserve */
    uint32_t used;     /* with it */
    uint32_t reserve_used;
} frag_pool;

/* The memory that lets a pool hold about `message_bytes` and their book-keeping. */
uint32_t frag_pool_memory_size(uint32_t message_bytes);

void frag_pool_init(frag_pool *pool, uint8_t *memory, uint32_t size);

/* The largest record that fits outside the reserve. */
uint32_t frag_pool_room(const frag_pool *pool);

bool frag_pool_reserve_fits(const frag_pool *pool, uint32_t size);

/* A zeroed record, or NULL if there is no room. */
void *frag_pool_add(frag_pool *pool, uint32_t size, bool urgent);

/* The record after `record`, or the first after NULL. NULL past the last. */
void *frag_pool_next(const frag_pool *pool, const void *record);

void frag_pool_shrink(frag_pool *pool, void *record, uint32_t size);

/* Returns the record that came next, or NULL. */
void *frag_pool_remove(frag_pool *pool, void *record);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `name`. */
#define FRAG_POOL_EACH(type, name, pool)                                                           \
    for (type *name = frag_pool_next(pool, NULL); (name) != NULL;                                  \
         (name) = frag_pool_next(pool, name))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
