/* The receiving end of sessions: issues tickets, takes fragments and acknowledges them.
 *
 * Tickets count up from a random start, and one opens a session only if this boot issued it and it
 * is later than any that the peer has used. So whatever is delayed or replayed from an earlier
 * session, or from an earlier boot of either end, is refused. */
#ifndef FRAG_RECEIVER_H
#define FRAG_RECEIVER_H

#include "state.h"

void frag_receiver_on_hello(frag_endpoint *endpoint, frag_address from,
                            const frag_handshake *hello);

/* DATA or ASK. */
void frag_receiver_on_data(frag_endpoint *endpoint, frag_address from,
                           const frag_datagram *datagram);

bool frag_receiver_has_output(const frag_endpoint *endpoint);

size_t frag_receiver_output(frag_endpoint *endpoint, frag_address *to, uint8_t *out);

#endif
