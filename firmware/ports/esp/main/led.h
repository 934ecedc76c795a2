/* The board's one LED, plain or addressable. */
#ifndef LED_H
#define LED_H

#include "esp_err.h"

#include "port.h"

/* A plain LED is lit by every colour but LED_DARK. */
typedef enum {
    LED_DARK,
    LED_WHITE,
    LED_BLUE,
    LED_GREEN,
    LED_AMBER,
    LED_RED,
} led_colour;

/* Each of the set of pins shows the same. */
esp_err_t led_start(bm_led_kind led_kind, uint64_t pins);

/* Does not block. */
void led_set(led_colour colour);

#endif
