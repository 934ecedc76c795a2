/* A folder that stands for a board's flash: a file key-N for each place in the key store, and
 * flash. The calls keep port.h's terms. */
#ifndef HOST_STORE_H
#define HOST_STORE_H

#include "port.h"

typedef struct {
    int folder;
    int flash;
} host_store;

/* Makes what is missing, and locks the folder until the process ends. On failure errno says why:
 * EWOULDBLOCK if another process has the lock. */
bool host_store_open(host_store *store, const char *folder);

bm_load_result host_key_load(const host_store *store, unsigned place, uint8_t *out, size_t capacity,
                             size_t *size);
bool host_key_save(const host_store *store, unsigned place, const uint8_t *bytes, size_t size);

bool host_flash_read(const host_store *store, uint32_t offset, uint8_t *out, size_t size);
bool host_flash_write(const host_store *store, uint32_t offset, const uint8_t *bytes, size_t size);
bool host_flash_erase(const host_store *store, uint32_t sector_offset);

#endif
