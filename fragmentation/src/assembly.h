/* One message being put together. A repair symbol lies in the slot of a missing fragment until its
 * block can be decoded, so repair takes no memory of its own. */
#ifndef FRAG_ASSEMBLY_H
#define FRAG_ASSEMBLY_H

#include "pool.h"
#include "wire.h"

typedef struct {
    frag_record record;
    frag_address peer;
    uint32_t sequence;
    frag_shape shape;
    uint32_t missing; /* symbols, over all blocks */
    union {
        uint32_t progress_ms; /* until it is ready */
        uint32_t turn;        /* from then on */
    };
    uint8_t lane;
    bool is_broadcast;
    bool is_ready;   /* whole, and so are all before it */
    uint8_t slots[]; /* a byte for each fragment to say what its slot holds, then the slots */
} frag_assembly;

uint32_t frag_assembly_size(frag_shape shape);

const uint8_t *frag_assembly_message(const frag_assembly *assembly);

/* `data` must have the assembly's shape. False if the symbol adds nothing. */
bool frag_assembly_add(frag_assembly *assembly, const frag_data *data);

/* Fills in the blocks of a report. */
void frag_assembly_report(const frag_assembly *assembly, frag_report *report);

#endif
