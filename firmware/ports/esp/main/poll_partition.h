/* The copies of the polls' keys, each alone in a sector of one partition. */
#ifndef POLL_PARTITION_H
#define POLL_PARTITION_H

#include "port.h"

#define POLL_PARTITION_SECTORS (BM_KEY_PLACES - BM_KEY_COPIES)

bm_load_result poll_partition_load(unsigned sector, uint8_t *out, size_t capacity, size_t *size);
bool poll_partition_save(unsigned sector, const uint8_t *bytes, size_t size);

#endif
