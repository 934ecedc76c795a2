/* The button and the light. A timer serves both, so they work however busy the node is. */
#ifndef CONTROLS_H
#define CONTROLS_H

#include "esp_err.h"

#include "port.h"

esp_err_t controls_start(const bm_fittings *fittings);

void controls_show(bm_light light);

/* True once for each press. */
bool controls_button_pressed(void *context);

#endif
