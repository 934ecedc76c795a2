/* Carries bytes between the tallier and the holder's computer, without reading or keeping them. */
#ifndef BM_RELAY_H
#define BM_RELAY_H

#include "protocol/outcome.h"
#include "runtime/runtime.h"

typedef struct {
    bool has_asked;
    uint32_t asked_ms;
} bm_relay;

bm_outcome bm_relay_to_holder(const bm_relay *relay, bm_runtime *runtime);
bm_outcome bm_relay_to_officer(bm_relay *relay, bm_runtime *runtime);

#endif
