#include "pins.h"

#include "sdkconfig.h"

#define PIN(number) (1ULL << (number))
#define PINS(first, last) (PIN((last) + 1) - PIN(first))

/* Free pins can drive an LED and pull a button up. No module has flash, RAM, USB or UART 0 there,
 * so no enrolment can leave a board unable to start or to answer. */
#if CONFIG_IDF_TARGET_ESP32
#define FREE_PINS                                                                                  \
    (PIN(0) | PIN(2) | PINS(4, 5) | PINS(12, 15) | PINS(18, 19) | PINS(21, 23) | PINS(25, 27) |    \
     PINS(32, 33))
static const board_pins defaults = {BM_LED_PLAIN, PIN(2), 0};
#elif CONFIG_IDF_TARGET_ESP32S3
#define FREE_PINS (PINS(0, 18) | PIN(21) | PINS(38, 42) | PINS(45, 48))
/* The DevKitC-1's LED moved from 48 to 38 in version 1.1. */
static const board_pins defaults = {BM_LED_WS2812, PIN(38) | PIN(48), 0};
#else
#define FREE_PINS PINS(0, 10)
static const board_pins defaults = {BM_LED_WS2812, PIN(8), 9};
#endif

board_pins pins_of(const bm_fittings *fittings) {
    board_pins pins = defaults;
    if (fittings->led_kind != BM_LED_DEFAULT) {
        pins.led_kind = fittings->led_kind;
        pins.leds = PIN(fittings->led_pin);
    }
    if (fittings->has_button_pin) {
        pins.button = fittings->button_pin;
    }
    return pins;
}

bool pins_can_fit(void *context, const bm_fittings *fittings) {
    (void)context;
    board_pins pins = pins_of(fittings);
    uint64_t button = PIN(pins.button);
    return ((pins.leds | button) & ~FREE_PINS) == 0 && (pins.leds & button) == 0;
}
