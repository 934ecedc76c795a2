#include "led.h"

#include "driver/gpio.h"
#include "driver/rmt_tx.h"
#include "esp_check.h"
#include "soc/soc_caps.h"

#define TAG "led"

#define MOST_LEDS 2

/* A WS2812 reads a pulse of 0.3 us as a 0 and one of 0.9 us as a 1. */
#define RESOLUTION_HZ 10000000
#define SHORT_TICKS 3
#define LONG_TICKS 9

/* Green, red and blue, as the LED takes them; dim, because it is dazzling at full power. */
static const uint8_t shades[][3] = {
    [LED_DARK] = {0, 0, 0},   [LED_WHITE] = {12, 12, 12}, [LED_BLUE] = {0, 0, 32},
    [LED_GREEN] = {24, 0, 0}, [LED_AMBER] = {14, 32, 0},  [LED_RED] = {0, 32, 0},
};

typedef struct {
    gpio_num_t pin;
    rmt_channel_handle_t channel;
    rmt_encoder_handle_t encoder;
} led;

static bm_led_kind kind;
static led leds[MOST_LEDS];
static size_t led_count;

static esp_err_t start_addressable(led *self) {
    const rmt_tx_channel_config_t output = {
        .gpio_num = self->pin,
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
    ESP_RETURN_ON_ERROR(rmt_new_tx_channel(&output, &self->channel), TAG, "channel");
    ESP_RETURN_ON_ERROR(rmt_new_bytes_encoder(&pulses, &self->encoder), TAG, "encoder");
    return rmt_enable(self->channel);
}

esp_err_t led_start(bm_led_kind led_kind, uint64_t pins) {
    kind = led_kind;
    for (uint64_t rest = pins; rest != 0 && led_count < MOST_LEDS; rest &= rest - 1) {
        leds[led_count++].pin = __builtin_ctzll(rest);
    }
    if (kind != BM_LED_WS2812) {
        const gpio_config_t output = {.pin_bit_mask = pins, .mode = GPIO_MODE_OUTPUT};
        return gpio_config(&output);
    }
    for (size_t i = 0; i < led_count; i++) {
        ESP_RETURN_ON_ERROR(start_addressable(&leds[i]), TAG, "WS2812");
    }
    return ESP_OK;
}

void led_set(led_colour colour) {
    const rmt_transmit_config_t once = {.flags.queue_nonblocking = 1};
    for (const led *each = leds; each < leds + led_count; each++) {
        if (kind == BM_LED_WS2812) {
            rmt_transmit(each->channel, each->encoder, shades[colour], sizeof shades[colour],
                         &once);
        } else {
            gpio_set_level(each->pin, (colour != LED_DARK) == (kind == BM_LED_PLAIN));
        }
    }
}
