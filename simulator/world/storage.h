/* A board's key store and NOR flash. A write takes time, and is torn for as long as it takes, so a
 * power cut at any moment leaves what it would on a chip. */
#ifndef SIM_STORAGE_H
#define SIM_STORAGE_H

#include "world_state.h"

/* Gives the board a used flash chip: all zeros, so nothing can be written without erasing. */
void sim_storage_fit(sim_board *board);

bm_load_result sim_key_copy_load(const sim_key_copy *copy, uint8_t *out, size_t capacity,
                                 size_t *size);

/* The storage's part of bm_port. The context is the board. */
bm_load_result sim_key_load(void *context, unsigned place, uint8_t *out, size_t capacity,
                            size_t *size);
bool sim_key_save(void *context, unsigned place, const uint8_t *bytes, size_t size);
bool sim_flash_read(void *context, uint32_t offset, uint8_t *out, size_t size);
bool sim_flash_write(void *context, uint32_t offset, const uint8_t *bytes, size_t size);
bool sim_flash_erase(void *context, uint32_t sector_offset);

#endif
