/* A whole board: blank, root or guardian. A port gives it static storage and then loops:
 *
 *     uint32_t idle_ms = bm_node_step(&node);
 *     wait for the radio, the serial line, the button or idle_ms
 */
#ifndef BM_NODE_H
#define BM_NODE_H

#include "port.h"

/* Defined in node_state.h. */
typedef struct bm_node bm_node;

/* False if the port gives no randomness or its MTU is out of range. A damaged key store is not a
 * failure here: the node runs, and reports it. */
bool bm_node_start(bm_node *node, const bm_port *port, void *port_context);

/* Forwards, acknowledges and retransmits. Quick, and also called from inside long arithmetic.
 * Returns how long it may idle. */
uint32_t bm_node_pump(bm_node *node);

/* Handles one message or takes one step of the ceremony or the count, which may take seconds.
 * Returns how long it may idle: 0 if there is more to do. */
uint32_t bm_node_work(bm_node *node);

/* Pumps, works, and pumps again. */
uint32_t bm_node_step(bm_node *node);

#endif
