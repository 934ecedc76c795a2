"""The layout that goes with each suite."""

from collections.abc import Mapping

from ballotmesh.manifest import Manifest
from ballotmesh.protocol import Terms
from ballotmesh.record.layout import Layout
from ballotmesh.record.p256.layout import P256Layout
from ballotmesh.record.report import CheckError
from ballotmesh.record.source import RecordSource, refuse_other_versions
from ballotmesh.record.standard.layout import StandardLayout

LAYOUTS: Mapping[str, Layout] = {"standard": StandardLayout(), "p256": P256Layout()}


def require_verifiable(manifest: Manifest, terms: Terms) -> None:
    """Raises InputError if the record could pass a limit of the verifier's."""
    LAYOUTS[terms.suite].require_verifiable(manifest, len(terms.roster), terms.quorum)


def layout_of(source: RecordSource) -> Layout:
    """A record with no keys at all is judged as a standard one."""
    found = [layout for layout in LAYOUTS.values() if source.has(layout.keys_name)]
    if len(found) > 1:
        detail = f"the record also has {found[1].keys_name}, so verifiers could read two elections"
        raise CheckError("format", found[0].keys_name, detail)
    if not found:
        refuse_other_versions(source)
    return found[0] if found else LAYOUTS["standard"]
