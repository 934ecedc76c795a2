/* ElectionGuard's operations, for a suite whose parameters are a bm_modp_group. */
#ifndef BM_STANDARD_SUITE_H
#define BM_STANDARD_SUITE_H

#include "group.h"

extern const bm_group_operations bm_modp_operations;

#endif
