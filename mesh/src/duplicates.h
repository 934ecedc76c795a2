/* Remembers which datagrams have passed: a sliding window for each boot of each recent source. */
#ifndef MESH_DUPLICATES_H
#define MESH_DUPLICATES_H

#include "datagram.h"

#define MESH_DUPLICATE_SOURCES 24
#define MESH_DUPLICATE_WINDOW 64

typedef struct {
    frag_address source; /* 0 in a free slot */
    uint32_t boot_id;
    uint32_t newest;
    uint64_t seen; /* bit i: sequence number newest - i */
} mesh_window;

typedef struct {
    mesh_window windows[MESH_DUPLICATE_SOURCES]; /* the most recently used first */
} mesh_duplicates;

/* True the first time. False after that, and for a datagram too far behind the window to tell. */
bool mesh_duplicates_admit(mesh_duplicates *duplicates, const mesh_header *header);

#endif
