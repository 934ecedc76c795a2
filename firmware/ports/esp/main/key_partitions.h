/* The key store's places. Each copy of the board's own record is alone in an NVS partition, and
 * the rest are in poll_partition.h. */
#ifndef KEY_PARTITIONS_H
#define KEY_PARTITIONS_H

#include "port.h"

bm_load_result key_partitions_load(void *context, unsigned place, uint8_t *out, size_t capacity,
                                   size_t *size);
bool key_partitions_save(void *context, unsigned place, const uint8_t *bytes, size_t size);

#endif
