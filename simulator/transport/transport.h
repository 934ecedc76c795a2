/* A transport run: the boards and the tallier send each other messages, with no guardian above the
 * mesh, and a ledger holds the transport to its promises. */
#ifndef SIM_TRANSPORT_H
#define SIM_TRANSPORT_H

#include "scenarios/scenario.h"

void sim_run_transport(sim_world *world, const sim_scenario *scenario);

#endif
