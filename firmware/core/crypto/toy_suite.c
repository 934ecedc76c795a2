/* The standard suite's code on a 1024-bit prime, so that long simulations are quick. It is too weak
 * for an election. */
#ifndef BM_TOY_SUITE
#error "The toy suite is for simulations only"
#endif

#include "modp.h"
#include "standard_suite.h"

extern const bm_modp_group bm_toy_group;

const bm_suite bm_toy_suite = {
    .number = BM_SUITE_TOY,
    .element_size = 128,
    .operations = &bm_modp_operations,
    .parameters = &bm_toy_group,
};
