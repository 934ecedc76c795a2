"""Finds the guardians for a charter."""

from collections.abc import Sequence

from ballotmesh.boards import Mesh
from ballotmesh.protocol import Member
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.key.chartering import choose_roster, require_unsurprising
from ballotmesh.support.spelling import fold

_SEARCH_S = 5
_SEARCH_BY_NAME_S = 30


def search_roster(election: Election, mesh: Mesh, names: Sequence[str]) -> tuple[Member, ...]:
    """The named guardians in that order, or else all that answer."""
    if wanted := set(map(fold, names)):
        mesh.survey(
            _SEARCH_BY_NAME_S, lambda: wanted <= {fold(g.status.name) for g in mesh.guardians()}
        )
        return choose_roster(mesh.guardians(), names)
    mesh.survey(_SEARCH_S)
    roster = choose_roster(mesh.guardians())
    require_unsurprising(election, roster)
    return roster
