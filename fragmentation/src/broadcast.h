/* Messages to everyone: sent once, with a repair symbol for every four fragments. */
#ifndef FRAG_BROADCAST_H
#define FRAG_BROADCAST_H

#include "state.h"

frag_status frag_broadcast_queue(frag_endpoint *endpoint, const uint8_t *data, uint32_t size);

uint32_t frag_broadcast_idle_ms(const frag_endpoint *endpoint, uint32_t now_ms);

size_t frag_broadcast_output(frag_endpoint *endpoint, frag_address *to, uint8_t *out);

void frag_broadcast_on_data(frag_endpoint *endpoint, frag_address from, const frag_data *data);

#endif
