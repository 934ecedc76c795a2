/* The sending end of sessions: takes messages, and follows what the receiver says of them. */
#ifndef FRAG_SENDER_H
#define FRAG_SENDER_H

#include "state.h"

frag_status frag_sender_queue(frag_endpoint *endpoint, frag_address to, frag_lane lane,
                              const uint8_t *data, uint32_t size, uint32_t token);

/* GRANT, REFUSE or ACK. */
void frag_sender_on_answer(frag_endpoint *endpoint, frag_address from,
                           const frag_datagram *datagram);

/* True once the peer has been silent this long, and not for want of asking. */
bool frag_sender_is_ignored(const frag_sending *out, uint32_t now_ms, uint32_t silence_ms);

/* Makes the outcome of all messages to the peer unknown. */
void frag_sender_give_up(frag_endpoint *endpoint, frag_peer *peer);

#endif
