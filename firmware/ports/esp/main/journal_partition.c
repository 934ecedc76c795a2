#include "journal_partition.h"

#include "esp_partition.h"

#include "port.h"

static const esp_partition_t *journal;

void journal_partition_open(void) {
    const esp_partition_t *found = esp_partition_find_first(
        ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_DATA_UNDEFINED, "journal");
    /* Encrypted flash takes only whole blocks of 16 bytes, and does not read as 0xFF when erased.
     */
    if (found != NULL && found->size >= BM_FLASH_SIZE && !found->encrypted) {
        journal = found;
    }
}

/* ESP-IDF checks each of these against the partition's bounds. */
bool journal_partition_read(void *context, uint32_t offset, uint8_t *out, size_t size) {
    (void)context;
    return journal != NULL && esp_partition_read(journal, offset, out, size) == ESP_OK;
}

bool journal_partition_write(void *context, uint32_t offset, const uint8_t *bytes, size_t size) {
    (void)context;
    return journal != NULL && esp_partition_write(journal, offset, bytes, size) == ESP_OK;
}

bool journal_partition_erase(void *context, uint32_t sector_offset) {
    (void)context;
    return journal != NULL &&
           esp_partition_erase_range(journal, sector_offset, BM_FLASH_SECTOR_SIZE) == ESP_OK;
}
