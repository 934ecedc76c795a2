/* Who gets room in the receive buffer.
 *
 * The next message of each lane queues for room, first come first served. A later one gets only
 * room that would still leave enough for the largest message, so the buffer can never fill with
 * messages that all wait for one that does not fit. */
#ifndef FRAG_INBOX_H
#define FRAG_INBOX_H

#include "assembly.h"
#include "state.h"

/* Among the messages of the peer's open session that are not yet ready. */
frag_assembly *frag_inbox_find(const frag_endpoint *endpoint, frag_address peer, uint32_t lane,
                               uint32_t sequence);

/* Room for a message that has none yet, or NULL if it must wait. */
frag_assembly *frag_inbox_admit(frag_endpoint *endpoint, frag_peer *peer, const frag_data *data);

/* NULL if it does not fit, or if others wait. */
frag_assembly *frag_inbox_admit_broadcast(frag_endpoint *endpoint, frag_address peer,
                                          const frag_data *data);

/* Hands a whole message to frag_receive. */
void frag_inbox_make_ready(frag_endpoint *endpoint, frag_assembly *assembly);

void frag_inbox_drop_unfinished(frag_endpoint *endpoint, frag_address peer);

#endif
