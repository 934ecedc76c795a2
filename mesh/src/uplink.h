/* What a board keeps about its parent. tree.c maintains it. */
#ifndef MESH_UPLINK_H
#define MESH_UPLINK_H

#include "mesh_station.h"
#include "repeats.h"

#define MESH_TICKET_SIZE 12

typedef struct {
    mesh_neighbour parent;
    uint32_t adopted_ms;
    mesh_place place;
    uint8_t ticket[MESH_TICKET_SIZE];
    uint32_t receipt_ms;
    /* Sequence numbers of announcements: the last sent, the last answered, and the last that went
     * out before the subtree changed. */
    uint32_t sent;
    uint32_t answered;
    uint32_t outdated;
    mesh_hop_history history;
    /* The next announcement is due wait_ms after sent_ms. */
    uint32_t sent_ms;
    uint32_t wait_ms;
} mesh_uplink;

#endif
