/* The boards below this one, and the child through which each is reached. */
#ifndef MESH_ROUTES_H
#define MESH_ROUTES_H

#include "datagram.h"

#define MESH_MAX_ROUTES 32
/* A listing has an address (4) and an age in milliseconds (2) for each board. */
#define MESH_LISTING_ENTRY_SIZE 6
#define MESH_MAX_LISTING (MESH_MAX_ROUTES * MESH_LISTING_ENTRY_SIZE)
/* A child this silent has gone, and its subtree with it. */
#define MESH_CHILD_TIMEOUT_MS 4000U
/* Ends a route that only a loop of parents keeps repeating. */
#define MESH_ROUTE_TIMEOUT_MS 30000U

typedef struct {
    frag_address address; /* 0 in a free slot */
    mesh_neighbour via;
    /* When that board last announced itself. Of two children that list it, the later one is right.
     */
    uint32_t heard_ms;
    bool is_child;
    /* Of a child's latest announcement. */
    uint8_t repeats;
    uint32_t boot_id;
    uint32_t sequence;
} mesh_route;

typedef struct {
    mesh_route slots[MESH_MAX_ROUTES];
    /* Set when a route comes, moves or goes. Whoever passes the news on clears it. */
    bool changed;
} mesh_routes;

/* 0 if the board is not below this one. */
mesh_neighbour mesh_routes_find(const mesh_routes *routes, frag_address address);

/* What the child at `via` has asked for. 0 if no child is there. */
uint8_t mesh_routes_repeats(const mesh_routes *routes, mesh_neighbour via);

/* Makes the announcement's source a child at `via`, and `listing` all that lies below it. False,
 * with nothing changed, if that child has made a later announcement or the table is full. */
bool mesh_routes_learn(mesh_routes *routes, uint32_t now_ms, frag_address self, mesh_neighbour via,
                       const mesh_header *announcement, const uint8_t *listing, size_t size);

void mesh_routes_expire(mesh_routes *routes, uint32_t now_ms);

/* Lists no board as older than `oldest_ms`. Returns the listing's size. */
size_t mesh_routes_list(const mesh_routes *routes, uint8_t out[MESH_MAX_LISTING], uint32_t now_ms,
                        uint32_t oldest_ms);

#endif
