"""Refuses a charter that could only fail later, while the officer can still choose again."""

from collections.abc import Iterable

from ballotmesh.boards import Sighting
from ballotmesh.boards.health import fault_of, holding
from ballotmesh.election.folder import Election
from ballotmesh.errors import BallotmeshError
from ballotmesh.protocol import Charter, Terms
from ballotmesh.record import require_verifiable
from ballotmesh.text import printable
from ballotmesh.wire import pb


def require_workable(election: Election, terms: Terms, seen: Iterable[Sighting] = ()) -> None:
    """`seen` is what the boards have said of themselves. Those not in the roster do not matter."""
    require_verifiable(election.manifest, terms)
    keys, own = {member.identity_key for member in terms.roster}, _charter_digests(election)
    obstacles = [
        f"  {printable(sighting.status.name)} {obstacle}"
        for sighting in seen
        if sighting.status.identity_key in keys and (obstacle := _obstacle(sighting, own))
    ]
    if obstacles:
        heading = "no charter was drawn up. See to these boards, or choose guardians without them:"
        raise BallotmeshError("\n".join([heading, *obstacles]))


def _charter_digests(election: Election) -> set[bytes]:
    offers = election.database.rows("SELECT offer FROM attempts")
    return {Charter.read(offer).digest for (offer,) in offers}


def _obstacle(sighting: Sighting, own_charters: set[bytes]) -> str:
    """Why the board cannot take a new charter, if it cannot."""
    if not sighting.holds_key:
        return fault_of(sighting)
    if sighting.charter_digest not in own_charters:
        return f"{holding(sighting)}. Once that is over, its holder runs `ballotmesh wipe`."
    # A holder may give up a key that is only confirmed.
    if sighting.status.stage == pb.STAGE_CONFIRMED:
        return fault_of(sighting)
    return (
        "has already made a key for this election. `ballotmesh ceremony` collects that of the "
        "present charter; for other terms, its holder first runs `ballotmesh wipe`."
    )
