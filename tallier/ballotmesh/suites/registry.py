"""The suites that an election may use. No other module names them."""

from collections.abc import Mapping
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from ballotmesh.model.manifest import Manifest
from ballotmesh.suites import BallotScheme, Context, Suite
from ballotmesh.suites.base.problems import CheckError
from ballotmesh.suites.base.record_versions import refuse_other_versions
from ballotmesh.suites.p256.suite import P256
from ballotmesh.suites.standard.suite import STANDARD
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote, suggestion

if TYPE_CHECKING:
    from ballotmesh.suites.base.record_format import RecordFormat
    from ballotmesh.suites.base.record_source import RecordSource

# Each suite's ballot scheme and record format. Most commands need neither, so they are imported
# when first used.
_CLASSES = {
    STANDARD: ("standard.ballots.scheme:StandardScheme", "standard.record.format:StandardFormat"),
    P256: ("p256.ballots.scheme:P256Scheme", "p256.record.format:P256Format"),
}
SUITES: Mapping[str, Suite] = {suite.name: suite for suite in _CLASSES}


def suite_named(name: str) -> Suite:
    if name not in SUITES:
        raise InputError(f"there is no suite {quote(name)}{suggestion(name, SUITES)}")
    return SUITES[name]


def scheme_for(manifest: Manifest, context: Context) -> BallotScheme:
    name, _ = _CLASSES[context.suite]
    scheme: type[BallotScheme] = resolve_name(f"{__package__}.{name}")
    return scheme(manifest, context)


@cache
def format_for(suite: Suite) -> "RecordFormat":
    _, name = _CLASSES[suite]
    record_format: RecordFormat = resolve_name(f"{__package__}.{name}")()
    return record_format


def format_of(source: "RecordSource") -> "RecordFormat":
    """A record with no keys at all is judged as a standard one."""
    found = [one for one in map(format_for, _CLASSES) if source.has(one.keys_name)]
    if len(found) > 1:
        detail = f"the record also has {found[1].keys_name}, so verifiers could read two elections"
        raise CheckError("format", found[0].keys_name, detail)
    if not found:
        refuse_other_versions(source.has, source.path)
    return found[0] if found else format_for(STANDARD)
