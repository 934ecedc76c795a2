/* How often a datagram is repeated on one hop. Repair from end to end cannot make up for heavy loss
 * on many hops: at 40% a hop, a round trip over eight succeeds once in 3,500 tries. */
#ifndef MESH_REPEATS_H
#define MESH_REPEATS_H

#include <stdint.h>

#define MESH_MOST_REPEATS 3U

/* What became of a child's last 32 announcements: a set bit for each that got no receipt. */
typedef uint32_t mesh_hop_history;

/* Adds an announcement that was answered, and those before it that were not. */
mesh_hop_history mesh_history_add(mesh_hop_history history, uint32_t unanswered);

/* The copies to send beyond the first. */
uint8_t mesh_repeats_for(mesh_hop_history history);

#endif
