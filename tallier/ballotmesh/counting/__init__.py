"""From totals to outcomes. Pure functions, so that the verifier decides as the tallier does."""

from ballotmesh.counting.deciding import decide
from ballotmesh.counting.outcome import Outcome, Standing, Status, outcomes_as_json
from ballotmesh.counting.wording import describe_blanks, describe_outcome

__all__ = [
    "Outcome",
    "Standing",
    "Status",
    "decide",
    "describe_blanks",
    "describe_outcome",
    "outcomes_as_json",
]
