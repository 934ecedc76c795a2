/* Where the LED and the button are: as the board was enrolled, or else as on Espressif's own. */
#ifndef PINS_H
#define PINS_H

#include "port.h"

typedef struct {
    bm_led_kind led_kind;
    /* A set, since the revisions of a board may differ. */
    uint64_t leds;
    uint8_t button;
} board_pins;

board_pins pins_of(const bm_fittings *fittings);

/* False for a pin that the flash or a serial line needs, or that LED and button would share. */
bool pins_can_fit(void *context, const bm_fittings *fittings);

#endif
