/* What to send next to a peer, and when. Peers take turns. */
#ifndef FRAG_SCHEDULE_H
#define FRAG_SCHEDULE_H

#include "state.h"

uint32_t frag_schedule_idle_ms(const frag_endpoint *endpoint, uint32_t now_ms);

size_t frag_schedule_output(frag_endpoint *endpoint, frag_address *to, uint8_t *out);

#endif
