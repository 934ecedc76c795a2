/* The LED, the button and the transmit power that an enrolment sets. */
#ifndef BM_FITTINGS_H
#define BM_FITTINGS_H

#include "protocol/outcome.h"
#include "runtime/runtime.h"

/* As the port takes them. */
bm_fittings bm_fittings_of(const pb_Fittings *fittings);

/* Fills in what `asked` leaves out from what is stored, and says whether the board may take it. */
bm_outcome bm_fittings_complete(const bm_runtime *runtime, pb_Fittings *asked);

#endif
