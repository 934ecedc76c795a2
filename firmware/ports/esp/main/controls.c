#include "controls.h"

#include <stdatomic.h>

#include "driver/gpio.h"
#include "esp_check.h"
#include "esp_timer.h"

#include "led.h"
#include "pins.h"

#define TAG "controls"

#define TICK_MS 25U
/* Longer than a contact's bounce, and than the glitch on BOOT when a computer opens the port. */
#define PRESS_TICKS 4U
#define BEAT_TICKS 5U
#define BEATS 16U

/* Each rhythm takes two seconds, and differs from the rest on an LED of one colour too. */
static const struct {
    led_colour colour;
    char rhythm[BEATS + 1];
} signals[] = {
    [BM_LIGHT_BLANK] = {LED_WHITE, "#..............."},
    [BM_LIGHT_SEARCHING] = {LED_BLUE, "########........"},
    [BM_LIGHT_READY] = {LED_GREEN, "#.#............."},
    [BM_LIGHT_WANTS_BUTTON] = {LED_AMBER, "#.#.#.#.#.#.#.#."},
    [BM_LIGHT_WORKING] = {LED_BLUE, "###.###.###.###."},
    [BM_LIGHT_HOLDS_KEY] = {LED_GREEN, "################"},
    [BM_LIGHT_FAULT] = {LED_RED, "#.#.#.######...."},
};

static board_pins pins;
/* Shared by the node's task and the timer's. */
static _Atomic bm_light shown = BM_LIGHT_BLANK;
static atomic_bool pressed;

static void watch_button(void) {
    /* A button that is down from the start, or stuck, is no press. */
    static unsigned down_ticks = PRESS_TICKS;
    if (gpio_get_level(pins.button) != 0) {
        down_ticks = 0;
    } else if (down_ticks < PRESS_TICKS && ++down_ticks == PRESS_TICKS) {
        atomic_store(&pressed, true);
    }
}

static void blink(void) {
    static unsigned ticks;
    if (ticks % BEAT_TICKS == 0) {
        bm_light light = atomic_load(&shown);
        bool lit = signals[light].rhythm[ticks / BEAT_TICKS] == '#';
        led_set(lit ? signals[light].colour : LED_DARK);
    }
    ticks = (ticks + 1) % (BEATS * BEAT_TICKS);
}

static void tick(void *unused) {
    (void)unused;
    watch_button();
    blink();
}

esp_err_t controls_start(const bm_fittings *fittings) {
    pins = pins_of(fittings);
    const gpio_config_t button = {.pin_bit_mask = 1ULL << pins.button,
                                  .mode = GPIO_MODE_INPUT,
                                  .pull_up_en = GPIO_PULLUP_ENABLE};
    /* Ticks missed during a flash erase must not come in a burst and pass for a long press. */
    const esp_timer_create_args_t ticker = {
        .callback = tick, .name = TAG, .skip_unhandled_events = true};
    esp_timer_handle_t timer = NULL;
    ESP_RETURN_ON_ERROR(gpio_config(&button), TAG, "button");
    ESP_RETURN_ON_ERROR(led_start(pins.led_kind, pins.leds), TAG, "LED");
    ESP_RETURN_ON_ERROR(esp_timer_create(&ticker, &timer), TAG, "timer");
    return esp_timer_start_periodic(timer, TICK_MS * 1000ULL);
}

void controls_show(bm_light light) {
    bm_light before = atomic_exchange(&shown, light);
    /* A press from before the question is no answer to it. */
    if (light == BM_LIGHT_WANTS_BUTTON && before != light) {
        atomic_store(&pressed, false);
    }
}

bool controls_button_pressed(void *context) {
    (void)context;
    return atomic_exchange(&pressed, false);
}
