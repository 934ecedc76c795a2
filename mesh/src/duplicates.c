#include "duplicates.h"

#include <string.h>

#include "bytes.h"

static bool is_window_of(const mesh_window *window, const mesh_header *header) {
    return window->source == header->source && window->boot_id == header->boot_id;
}

static bool mark(mesh_window *window, uint32_t sequence) {
    if (mesh_is_after(sequence, window->newest)) {
        uint32_t ahead = sequence - window->newest;
        window->seen = ahead < MESH_DUPLICATE_WINDOW ? window->seen << ahead : 0;
        window->newest = sequence;
    }
    uint32_t behind = window->newest - sequence;
    if (behind >= MESH_DUPLICATE_WINDOW || (window->seen >> behind & 1U) != 0) {
        return false;
    }
    window->seen |= (uint64_t)1 << behind;
    return true;
}

bool mesh_duplicates_admit(mesh_duplicates *duplicates, const mesh_header *header) {
    mesh_window *windows = duplicates->windows;
    size_t index = 0;
    while (index < MESH_DUPLICATE_SOURCES - 1 && !is_window_of(&windows[index], header)) {
        index++;
    }
    mesh_window window = windows[index];
    if (!is_window_of(&window, header)) {
        window = (mesh_window){
            .source = header->source, .boot_id = header->boot_id, .newest = header->sequence};
    }
    if (!mark(&window, header->sequence)) {
        return false;
    }
    memmove(&windows[1], &windows[0], index * sizeof windows[0]);
    windows[0] = window;
    return true;
}
