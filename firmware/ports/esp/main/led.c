#include "led.h"

#include "driver/gpio.h"
#include "driver/rmt_tx.h"
#include "esp_check.h"
#include "sdkconfig.h"
#include "soc/soc_caps.h"

#if CONFIG_BALLOTMESH_LED_WS2812

#define TAG "led"

/* A WS2812 reads a pulse of 0.3 us as a 0 and one of 0.9 us as a 1. */
#define RESOLUTION_HZ 10000000
#define SHORT_TICKS 3
#define LONG_TICKS 9

/* Green, red and blue, as the LED takes them; dim, because it is dazzling at full power. */
static const uint8_t shades[][3] = {
    [LED_DARK] = {0, 0, 0},   [LED_WHITE] = {12, 12, 12}, [LED_BLUE] = {0, 0, 32},
    [LED_GREEN] = {24, 0, 0}, [LED_AMBER] = {14, 32, 0},  [LED_RED] = {0, 32, 0},
};

static rmt_channel_handle_t channel;
static rmt_encoder_handle_t encoder;

esp_err_t led_start(void) {
    const rmt_tx_channel_config_t output = {
        .gpio_num = CONFIG_BALLOTMESH_LED_GPIO,
        .clk_src = RMT_CLK_SRC_DEFAULT,
        .resolution_hz = RESOLUTION_HZ,
        .mem_block_symbols = SOC_RMT_MEM_WORDS_PER_CHANNEL,
        .trans_queue_depth = 2,
    };
    const rmt_bytes_encoder_config_t pulses = {
        .bit0 = {.level0 = 1, .duration0 = SHORT_TICKS, .level1 = 0, .duration1 = LONG_TICKS},
        .bit1 = {.level0 = 1, .duration0 = LONG_TICKS, .level1 = 0, .duration1 = SHORT_TICKS},
        .flags.msb_first = 1,
    };
    ESP_RETURN_ON_ERROR(rmt_new_tx_channel(&output, &channel), TAG, "channel");
    ESP_RETURN_ON_ERROR(rmt_new_bytes_encoder(&pulses, &encoder), TAG, "encoder");
    return rmt_enable(channel);
}

void led_set(led_colour colour) {
    const rmt_transmit_config_t once = {.flags.queue_nonblocking = 1};
    rmt_transmit(channel, encoder, shades[colour], sizeof shades[colour], &once);
}

#else

#if CONFIG_BALLOTMESH_LED_INVERTED
#define LIT_LEVEL 0
#else
#define LIT_LEVEL 1
#endif

esp_err_t led_start(void) {
    const gpio_config_t output = {.pin_bit_mask = 1ULL << CONFIG_BALLOTMESH_LED_GPIO,
                                  .mode = GPIO_MODE_OUTPUT};
    return gpio_config(&output);
}

void led_set(led_colour colour) {
    gpio_set_level(CONFIG_BALLOTMESH_LED_GPIO, colour == LED_DARK ? !LIT_LEVEL : LIT_LEVEL);
}

#endif
