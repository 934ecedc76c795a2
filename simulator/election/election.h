/* An election run: real guardians, and a stand-in for the tallier and the holders that takes them
 * from blank boards to checked totals. */
#ifndef SIM_ELECTION_H
#define SIM_ELECTION_H

#include "scenarios/scenario.h"

void sim_run_election(sim_world *world, const sim_scenario *scenario);

#endif
