#include "entropy.h"

#include <string.h>

#include "bootloader_random.h"
#include "esp_random.h"
#include "esp_wifi.h"

#include "crypto/primitives.h"

/* esp_random paces itself for the radio's noise, and the ADC's comes more slowly. */
#define RAW_BYTES_PER_BYTE 16

static bool adc_is_on;

void entropy_start(void) {
    bootloader_random_enable();
    adc_is_on = true;
}

void entropy_yield_to_radio(void) {
    bootloader_random_disable();
    adc_is_on = false;
}

/* An access point never sleeps, as a station alone may. Asking for the power fails until Wi-Fi has
 * started. */
static bool radio_is_on(void) {
    wifi_mode_t mode = WIFI_MODE_NULL;
    int8_t power = 0;
    return esp_wifi_get_mode(&mode) == ESP_OK &&
           (mode == WIFI_MODE_AP || mode == WIFI_MODE_APSTA) &&
           esp_wifi_get_max_tx_power(&power) == ESP_OK;
}

bool entropy_fill(void *context, uint8_t *out, size_t size) {
    (void)context;
    if (!adc_is_on && !radio_is_on()) {
        return false;
    }
    uint8_t raw[BM_DIGEST_SIZE * RAW_BYTES_PER_BYTE];
    uint8_t block[BM_DIGEST_SIZE];
    for (size_t done = 0; done < size; done += sizeof block) {
        esp_fill_random(raw, sizeof raw);
        bm_hash_of(block, "entropy", raw, sizeof raw);
        memcpy(out + done, block, size - done < sizeof block ? size - done : sizeof block);
    }
    bm_wipe(raw, sizeof raw);
    bm_wipe(block, sizeof block);
    return true;
}
