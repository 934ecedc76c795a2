/* The button and the light. A timer serves both, so they work however busy the node is. */
#ifndef PANEL_H
#define PANEL_H

#include "esp_err.h"

#include "port.h"

esp_err_t panel_start(void);

void panel_show(bm_light light);

/* True once for each press. */
bool panel_button_pressed(void *context);

#endif
