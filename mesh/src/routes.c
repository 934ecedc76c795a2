#include "routes.h"

#include "bytes.h"

#define FREE_SLOT ((frag_address)0)

_Static_assert(MESH_ROUTE_TIMEOUT_MS <= UINT16_MAX, "a live route's age fits in a listing");

/* MESH_MAX_ROUTES if there is none. */
static size_t index_of(const mesh_routes *routes, frag_address address) {
    size_t index = 0;
    while (index < MESH_MAX_ROUTES && routes->slots[index].address != address) {
        index++;
    }
    return index;
}

/* The board's slot, or else a free one, or else NULL. */
static mesh_route *slot_for(mesh_routes *routes, frag_address address) {
    size_t index = index_of(routes, address);
    if (index == MESH_MAX_ROUTES) {
        index = index_of(routes, FREE_SLOT);
    }
    return index < MESH_MAX_ROUTES ? &routes->slots[index] : NULL;
}

static void forget(mesh_routes *routes, mesh_route *route) {
    *route = (mesh_route){0};
    routes->changed = true;
}

static void forget_branch(mesh_routes *routes, mesh_neighbour via) {
    for (size_t i = 0; i < MESH_MAX_ROUTES; i++) {
        if (routes->slots[i].via == via) {
            forget(routes, &routes->slots[i]);
        }
    }
}

static void replace(mesh_routes *routes, mesh_route *slot, const mesh_route *route) {
    if (slot->via != route->via) {
        routes->changed = true;
        if (slot->is_child) {
            forget_branch(routes, slot->via);
        }
    }
    *slot = *route;
}

static bool is_listed(frag_address address, const uint8_t *listing, size_t size) {
    for (size_t at = 0; at < size; at += MESH_LISTING_ENTRY_SIZE) {
        if (mesh_get32(listing + at) == address) {
            return true;
        }
    }
    return false;
}

static void learn_descendant(mesh_routes *routes, const mesh_route *route) {
    mesh_route *slot = slot_for(routes, route->address);
    if (slot != NULL && (slot->address == FREE_SLOT || slot->via == route->via ||
                         mesh_is_after(route->heard_ms, slot->heard_ms))) {
        replace(routes, slot, route);
    }
}

mesh_neighbour mesh_routes_find(const mesh_routes *routes, frag_address address) {
    size_t index = index_of(routes, address);
    return index < MESH_MAX_ROUTES ? routes->slots[index].via : 0;
}

uint8_t mesh_routes_repeats(const mesh_routes *routes, mesh_neighbour via) {
    for (size_t i = 0; i < MESH_MAX_ROUTES; i++) {
        if (routes->slots[i].is_child && routes->slots[i].via == via) {
            return routes->slots[i].repeats;
        }
    }
    return 0;
}

bool mesh_routes_learn(mesh_routes *routes, uint32_t now_ms, frag_address self, mesh_neighbour via,
                       const mesh_header *announcement, const uint8_t *listing, size_t size) {
    const mesh_route child = {.address = announcement->source,
                              .via = via,
                              .heard_ms = now_ms,
                              .is_child = true,
                              .repeats = announcement->hops_left,
                              .boot_id = announcement->boot_id,
                              .sequence = announcement->sequence};
    mesh_route *slot = slot_for(routes, child.address);
    if (slot == NULL || (slot->is_child && slot->boot_id == child.boot_id &&
                         !mesh_is_after(child.sequence, slot->sequence))) {
        return false;
    }
    replace(routes, slot, &child);

    for (size_t i = 0; i < MESH_MAX_ROUTES; i++) {
        mesh_route *old = &routes->slots[i];
        if (old != slot && old->via == via && !is_listed(old->address, listing, size)) {
            forget(routes, old);
        }
    }
    for (size_t at = 0; at < size; at += MESH_LISTING_ENTRY_SIZE) {
        const mesh_route route = {.address = mesh_get32(listing + at),
                                  .via = via,
                                  .heard_ms = now_ms - mesh_get16(listing + at + 4)};
        if (mesh_is_board(route.address) && route.address != self &&
            route.address != child.address) {
            learn_descendant(routes, &route);
        }
    }
    return true;
}

void mesh_routes_expire(mesh_routes *routes, uint32_t now_ms) {
    for (size_t i = 0; i < MESH_MAX_ROUTES; i++) {
        mesh_route *route = &routes->slots[i];
        uint32_t age_ms = now_ms - route->heard_ms;
        if (route->is_child && age_ms >= MESH_CHILD_TIMEOUT_MS) {
            forget_branch(routes, route->via);
        } else if (route->address != FREE_SLOT && age_ms >= MESH_ROUTE_TIMEOUT_MS) {
            forget(routes, route);
        }
    }
}

size_t mesh_routes_list(const mesh_routes *routes, uint8_t out[MESH_MAX_LISTING], uint32_t now_ms,
                        uint32_t oldest_ms) {
    size_t size = 0;
    for (size_t i = 0; i < MESH_MAX_ROUTES; i++) {
        const mesh_route *route = &routes->slots[i];
        if (route->address != FREE_SLOT) {
            mesh_put32(out + size, route->address);
            mesh_put16(out + size + 4, mesh_min(now_ms - route->heard_ms, oldest_ms));
            size += MESH_LISTING_ENTRY_SIZE;
        }
    }
    return size;
}
