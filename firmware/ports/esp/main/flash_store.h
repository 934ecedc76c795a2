/* Mounts NVS partitions, encrypted if the profile says so. */
#ifndef FLASH_STORE_H
#define FLASH_STORE_H

#include "esp_err.h"

esp_err_t flash_store_mount(const char *partition);

/* Erases every sector of the partition first, so that nothing old is left in it. */
esp_err_t flash_store_mount_empty(const char *partition);

#endif
