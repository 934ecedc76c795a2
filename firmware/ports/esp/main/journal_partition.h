/* The port's raw flash. It holds only public data, and is not encrypted in any profile. */
#ifndef JOURNAL_PARTITION_H
#define JOURNAL_PARTITION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* If the partition is missing or unfit, every later call fails. */
void journal_partition_open(void);

bool journal_partition_read(void *context, uint32_t offset, uint8_t *out, size_t size);
bool journal_partition_write(void *context, uint32_t offset, const uint8_t *bytes, size_t size);
bool journal_partition_erase(void *context, uint32_t sector_offset);

#endif
