#include "fittings.h"

#include "runtime/polls.h"

#define HIGHEST_PIN 48
#define LEAST_DBM 2
#define MOST_DBM 20

bm_fittings bm_fittings_of(const pb_Fittings *fittings) {
    return (bm_fittings){
        .led_kind = (uint8_t)(fittings->has_led ? BM_LED_PLAIN + (unsigned)fittings->led.kind
                                                : BM_LED_DEFAULT),
        .led_pin = (uint8_t)fittings->led.pin,
        .has_button_pin = fittings->has_button,
        .button_pin = (uint8_t)fittings->button.pin,
        .transmit_dbm = (uint8_t)fittings->transmit_dbm,
    };
}

static bool in_range(const pb_Fittings *fittings) {
    uint32_t dbm = fittings->transmit_dbm;
    return (unsigned)fittings->led.kind <= _pb_LedKind_MAX && fittings->led.pin <= HIGHEST_PIN &&
           fittings->button.pin <= HIGHEST_PIN &&
           (dbm == 0 || (dbm >= LEAST_DBM && dbm <= MOST_DBM));
}

bm_outcome bm_fittings_complete(const bm_runtime *runtime, pb_Fittings *asked) {
    const pb_Fittings *stored = &runtime->store.contents.enrolment.fittings;
    bool moves_button =
        asked->has_button && (!stored->has_button || asked->button.pin != stored->button.pin);
    /* Or the computer on the port could move it to BOOT, which that computer can press. */
    if (moves_button && !bm_all_keys_allow(&runtime->store, BM_KEY_ON_NEW_ROLE)) {
        return bm_refuse(pb_REASON_HOLDS_KEY, "the button stays put while the board holds a key");
    }
    if (!asked->has_led) {
        asked->has_led = stored->has_led;
        asked->led = stored->led;
    }
    if (!asked->has_button) {
        asked->has_button = stored->has_button;
        asked->button = stored->button;
    }
    if (asked->transmit_dbm == 0) {
        asked->transmit_dbm = stored->transmit_dbm;
    }
    if (!in_range(asked)) {
        return bm_refuse(pb_REASON_MALFORMED, "no such pin, LED or transmit power");
    }
    const bm_port *port = runtime->port;
    bm_fittings fittings = bm_fittings_of(asked);
    if (port->can_fit != NULL && !port->can_fit(runtime->port_context, &fittings)) {
        return bm_refuse(pb_REASON_MALFORMED, "the LED and the button each need a free pin");
    }
    return BM_ACCEPTED;
}
