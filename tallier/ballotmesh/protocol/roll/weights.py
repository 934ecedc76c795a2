"""Members' weights: whole numbers, and the rule for those that may give a vote away."""

from collections.abc import Mapping

WEIGHT_BYTES = 8


def count_exposed(with_weight: Mapping[int, int], fewest: int) -> int:
    """How many have a weight that fewer than `fewest` share. Equal weights expose nobody."""
    counts = [count for count in with_weight.values() if count]
    return sum(count for count in counts if count < fewest) if len(counts) > 1 else 0
