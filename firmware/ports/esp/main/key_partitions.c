/* NVS only marks a replaced value as dead, so a wiped key would stay readable in flash. A save
 * therefore erases its copy's whole partition, and that is why the copies do not share one. */
#include "key_partitions.h"

#include "nvs.h"
#include "nvs_flash.h"

#include "flash_store.h"
#include "poll_partition.h"

#define NAMESPACE "ballotmesh"
#define ITEM "keys"

static const char *const partitions[BM_KEY_COPIES] = {"keys0", "keys1"};

static bm_load_result read_item(const char *partition, uint8_t *out, size_t capacity,
                                size_t *size) {
    nvs_handle_t handle = 0;
    esp_err_t error = nvs_open_from_partition(partition, NAMESPACE, NVS_READONLY, &handle);
    if (error != ESP_OK) {
        return error == ESP_ERR_NVS_NOT_FOUND ? BM_LOAD_ABSENT : BM_LOAD_FAILED;
    }
    *size = capacity;
    error = nvs_get_blob(handle, ITEM, out, size);
    nvs_close(handle);
    if (error == ESP_ERR_NVS_NOT_FOUND) {
        /* NVS says this of a torn or decayed item too. The namespace shows that one was begun, so
         * the copy is not absent: it is there, with nothing left in it. */
        *size = 0;
        return BM_LOAD_OK;
    }
    return error == ESP_OK ? BM_LOAD_OK : BM_LOAD_FAILED;
}

static bool write_item(const char *partition, const uint8_t *bytes, size_t size) {
    nvs_handle_t handle = 0;
    if (nvs_open_from_partition(partition, NAMESPACE, NVS_READWRITE, &handle) != ESP_OK) {
        return false;
    }
    bool written =
        nvs_set_blob(handle, ITEM, bytes, size) == ESP_OK && nvs_commit(handle) == ESP_OK;
    nvs_close(handle);
    return written;
}

bm_load_result key_partitions_load(void *context, unsigned place, uint8_t *out, size_t capacity,
                                   size_t *size) {
    (void)context;
    if (place >= BM_KEY_COPIES) {
        return poll_partition_load(place - BM_KEY_COPIES, out, capacity, size);
    }
    if (flash_store_mount(partitions[place]) != ESP_OK) {
        return BM_LOAD_FAILED;
    }
    bm_load_result result = read_item(partitions[place], out, capacity, size);
    nvs_flash_deinit_partition(partitions[place]);
    return result;
}

bool key_partitions_save(void *context, unsigned place, const uint8_t *bytes, size_t size) {
    (void)context;
    if (place >= BM_KEY_COPIES) {
        return poll_partition_save(place - BM_KEY_COPIES, bytes, size);
    }
    if (flash_store_mount_empty(partitions[place]) != ESP_OK) {
        return false;
    }
    bool written = write_item(partitions[place], bytes, size);
    nvs_flash_deinit_partition(partitions[place]);
    return written;
}
