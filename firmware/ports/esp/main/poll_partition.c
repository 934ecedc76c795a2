/* Not NVS, which needs three sectors for each value that is to be erased by itself. A sector holds
 * one block with the copy's size, and then the copy, whose own checksum shows a torn write.
 *
 * The hardened profile encrypts the partition, and encrypted flash takes only whole blocks. */
#include "poll_partition.h"

#include "esp_partition.h"

#include "bytes.h"

#define BLOCK_SIZE 16U
#define ERASED_SIZE UINT32_MAX

_Static_assert(BLOCK_SIZE + BM_KEY_COPY_MAX_SIZE <= BM_FLASH_SECTOR_SIZE, "a copy must fit");

static const esp_partition_t *partition_with(unsigned sector) {
    const esp_partition_t *found = esp_partition_find_first(
        ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_DATA_UNDEFINED, "polls");
    bool fits = found != NULL && found->size >= POLL_PARTITION_SECTORS * BM_FLASH_SECTOR_SIZE;
    return fits && sector < POLL_PARTITION_SECTORS ? found : NULL;
}

bm_load_result poll_partition_load(unsigned sector, uint8_t *out, size_t capacity, size_t *size) {
    const esp_partition_t *polls = partition_with(sector);
    size_t offset = sector * BM_FLASH_SECTOR_SIZE;
    uint8_t header[BLOCK_SIZE];
    if (polls == NULL || esp_partition_read(polls, offset, header, sizeof header) != ESP_OK) {
        return BM_LOAD_FAILED;
    }
    uint32_t stored_size = bm_read_u32(header);
    bool erased = stored_size == ERASED_SIZE;
    *size = erased ? capacity : stored_size;
    if (*size > capacity || esp_partition_read(polls, offset + BLOCK_SIZE, out, *size) != ESP_OK) {
        return BM_LOAD_FAILED;
    }
    /* An erasure that was cut short may have reached the size and left the key. */
    for (size_t i = 0; erased && i < capacity; i++) {
        if (out[i] != 0xFF) {
            return BM_LOAD_FAILED;
        }
    }
    return erased ? BM_LOAD_ABSENT : BM_LOAD_OK;
}

bool poll_partition_save(unsigned sector, const uint8_t *bytes, size_t size) {
    const esp_partition_t *polls = partition_with(sector);
    if (polls == NULL || size > BM_KEY_COPY_MAX_SIZE) {
        return false;
    }
    size_t offset = sector * BM_FLASH_SECTOR_SIZE;
    size_t whole = size - size % BLOCK_SIZE;
    uint8_t header[BLOCK_SIZE] = {0};
    uint8_t tail[BLOCK_SIZE] = {0};
    bm_write_u32(header, (uint32_t)size);
    memcpy(tail, bytes + whole, size - whole);
    bool written =
        esp_partition_erase_range(polls, offset, BM_FLASH_SECTOR_SIZE) == ESP_OK &&
        esp_partition_write(polls, offset, header, sizeof header) == ESP_OK &&
        esp_partition_write(polls, offset + BLOCK_SIZE, bytes, whole) == ESP_OK &&
        esp_partition_write(polls, offset + BLOCK_SIZE + whole, tail, sizeof tail) == ESP_OK;
    bm_wipe(tail, sizeof tail);
    return written;
}
