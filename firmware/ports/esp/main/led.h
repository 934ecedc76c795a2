/* The board's one LED, plain or addressable. */
#ifndef LED_H
#define LED_H

#include "esp_err.h"

/* A plain LED is lit by every colour but LED_DARK. */
typedef enum {
    LED_DARK,
    LED_WHITE,
    LED_BLUE,
    LED_GREEN,
    LED_AMBER,
    LED_RED,
} led_colour;

esp_err_t led_start(void);

/* Does not block. */
void led_set(led_colour colour);

#endif
