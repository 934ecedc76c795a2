/* One hop of the tree: a UDP socket that reaches this board's parent and children. A neighbour is
 * its IPv4 address, in network order. */
#ifndef RADIO_H
#define RADIO_H

#include "esp_err.h"

#include "port.h"

/* Once for each boot: mesh-lite cannot be stopped. A failure leaves no neighbours. */
esp_err_t radio_start(const bm_radio_settings *settings);

mesh_neighbour radio_parent(void *context);
bool radio_send(void *context, mesh_neighbour to, const uint8_t *datagram, size_t size);
size_t radio_receive(void *context, mesh_neighbour *from, uint8_t *out, size_t capacity);

#endif
