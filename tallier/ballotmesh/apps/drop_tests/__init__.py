"""Drives the simulator, which runs the boards' own C code under faults that a seed replays."""

from ballotmesh.apps.drop_tests.campaign import (
    choose_scenarios,
    plan_batches,
    run_batches,
    usual_runs,
)
from ballotmesh.apps.drop_tests.chart import curve_as_svg, curve_as_text
from ballotmesh.apps.drop_tests.curve import Curve, measure_curve
from ballotmesh.apps.drop_tests.simulator import Batch, Run, Scenario, list_scenarios, run_batch

__all__ = [
    "Batch",
    "Curve",
    "Run",
    "Scenario",
    "choose_scenarios",
    "curve_as_svg",
    "curve_as_text",
    "list_scenarios",
    "measure_curve",
    "plan_batches",
    "run_batch",
    "run_batches",
    "usual_runs",
]
