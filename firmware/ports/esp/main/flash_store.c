#include "flash_store.h"

#include "nvs_flash.h"
#include "sdkconfig.h"

#include "crypto/primitives.h"

#if CONFIG_NVS_ENCRYPTION

/* Not nvs_flash_init: it makes new encryption keys after any failure to read the old ones, which
 * would turn one bad read into the loss of the key store. */
esp_err_t flash_store_mount(const char *partition) {
    const esp_partition_t *key_partition = esp_partition_find_first(
        ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_DATA_NVS_KEYS, NULL);
    nvs_sec_cfg_t keys;
    esp_err_t error = nvs_flash_read_security_cfg(key_partition, &keys);
    if (error == ESP_ERR_NVS_KEYS_NOT_INITIALIZED) {
        error = nvs_flash_generate_keys(key_partition, &keys);
    }
    if (error == ESP_OK) {
        error = nvs_flash_secure_init_partition(partition, &keys);
    }
    bm_wipe(&keys, sizeof keys);
    return error;
}

#else

esp_err_t flash_store_mount(const char *partition) {
    return nvs_flash_init_partition(partition);
}

#endif

esp_err_t flash_store_mount_empty(const char *partition) {
    esp_err_t error = nvs_flash_erase_partition(partition);
    return error == ESP_OK ? flash_store_mount(partition) : error;
}
