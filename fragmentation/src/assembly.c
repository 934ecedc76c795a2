#include "assembly.h"

#include "numbers.h"

#include <string.h>

/* Any other content is the number of the repair symbol that lies there. */
#define EMPTY 0U
#define OWN_FRAGMENT 1U

uint32_t frag_assembly_size(frag_shape shape) {
    return (uint32_t)sizeof(frag_assembly) + shape.fragments * (1 + frag_fragment_size(shape));
}

const uint8_t *frag_assembly_message(const frag_assembly *assembly) {
    return assembly->slots + assembly->shape.fragments;
}

static uint32_t missing_in_block(const frag_assembly *assembly, uint32_t block) {
    const uint8_t *contents = assembly->slots + block * FRAG_BLOCK_FRAGMENTS;
    uint32_t missing = 0;
    for (uint32_t i = frag_block_fragments(assembly->shape, block); i-- > 0;) {
        missing += contents[i] == EMPTY;
    }
    return missing;
}

bool frag_assembly_add(frag_assembly *assembly, const frag_data *data) {
    uint32_t count = frag_block_fragments(assembly->shape, data->block);
    uint32_t size = frag_fragment_size(assembly->shape);
    uint32_t first = data->block * FRAG_BLOCK_FRAGMENTS;
    uint8_t *contents = assembly->slots + first;
    uint8_t *slots = assembly->slots + assembly->shape.fragments + first * size;

    bool is_repair = data->symbol >= FRAG_FIRST_REPAIR;
    const uint8_t *empty = memchr(contents, EMPTY, count);
    if (empty == NULL || (is_repair ? memchr(contents, data->symbol, count) != NULL
                                    : contents[data->symbol] == OWN_FRAGMENT)) {
        return false;
    }
    uint32_t vacant = (uint32_t)(empty - contents);
    uint32_t slot = is_repair ? vacant : data->symbol;
    if (contents[slot] != EMPTY) {
        contents[vacant] = contents[slot];
        memcpy(slots + vacant * size, slots + slot * size, size);
    }
    contents[slot] = is_repair ? data->symbol : OWN_FRAGMENT;
    memcpy(slots + slot * size, data->payload, size);
    assembly->missing--;
    if (missing_in_block(assembly, data->block) == 0) {
        frag_erasure_decode(slots, size, contents, count);
    }
    return true;
}

void frag_assembly_report(const frag_assembly *assembly, frag_report *report) {
    uint32_t blocks = frag_block_count(assembly->shape);
    uint32_t first = 0;
    while (first < blocks && missing_in_block(assembly, first) == 0) {
        first++;
    }
    report->first_block = (uint16_t)first;
    report->blocks = 0;
    for (uint32_t i = 0; i < frag_min(FRAG_BLOCK_WINDOW, blocks - first); i++) {
        report->missing[i] = (uint8_t)missing_in_block(assembly, first + i);
        if (report->missing[i] < frag_block_fragments(assembly->shape, first + i)) {
            report->blocks = (uint8_t)(i + 1);
        }
    }
}
