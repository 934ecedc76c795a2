"""Ways to damage any JSON document, for the readers' property tests."""

import copy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from ballotmesh.groups.modp.constants import P, Q

REMOVED = object()

_ODD_VALUES = st.sampled_from(
    [
        *(REMOVED, None, True, 0, 1, -1, 2**64, 1.0, [], {}, [[]], [None], {"": {}}),
        *("", "0", "00", "01", "ZZ", " 01", "1" * 1025, "AB" * 513, "\uff11\uff12", "../x", "\x1b"),
        *(f"{number:X}" for number in (P, P - 1, Q, Q - 1)),
    ]
)


def seeded(examples):
    checks = list(HealthCheck)
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=checks,
    )


def places(value, place=()):
    """The path to every member and item, at any depth."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*place, key)
            yield from places(value[key], (*place, key))


def value_at(document, place):
    for key in place:
        document = document[key]
    return document


def with_value(document, place, value):
    document = copy.deepcopy(document)
    parent = value_at(document, place[:-1])
    if value is REMOVED:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    return document


@st.composite
def damaged(draw, document):
    """One place emptied, or given an odd value or the value of another place."""
    anywhere = st.sampled_from(list(places(document)))
    elsewhere = anywhere.map(lambda place: value_at(document, place))
    return with_value(document, draw(anywhere), draw(_ODD_VALUES | elsewhere))


@st.composite
def spliced(draw, data):
    start = draw(st.integers(0, len(data)))
    end = draw(st.integers(start, min(start + 8, len(data))) | st.just(len(data)))
    return data[:start] + draw(st.binary(max_size=8)) + data[end:]
