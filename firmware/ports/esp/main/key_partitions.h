/* The key store's two copies, each alone in an NVS partition. */
#ifndef KEY_PARTITIONS_H
#define KEY_PARTITIONS_H

#include "port.h"

bm_load_result key_partitions_load(void *context, unsigned copy, uint8_t *out, size_t capacity,
                                   size_t *size);
bool key_partitions_save(void *context, unsigned copy, const uint8_t *bytes, size_t size);

#endif
