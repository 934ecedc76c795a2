/* The link under the radio's socket, which gives this board an address and a parent. On a board it
 * is tree_wifi.c. Espressif's emulator has no Wi-Fi, so its image has tree_ethernet.c. */
#ifndef TREE_H
#define TREE_H

#include "esp_err.h"

#include "port.h"

/* Once for each boot, when lwIP and the event loop run. A failure leaves the link off. */
esp_err_t tree_start(const bm_radio_settings *settings);

/* The parent's IPv4 address, in network order; 0 while there is none. */
mesh_neighbour tree_parent(void);

#endif
