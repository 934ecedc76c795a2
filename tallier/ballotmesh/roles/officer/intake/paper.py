"""Beside a roll, plaintext ballots are the paper ones that the registrar handed out."""

from collections import Counter
from collections.abc import Mapping

from ballotmesh.roles.officer.election import Election
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote


def require_paper_check_ins(election: Election, name: str) -> None:
    if election.has_registrar and election.roll.paper_weight is None:
        cause = (
            "holds ballots that name no voter. This election has a roll, so paper ballots count "
            "only once the registrar has checked their voters in, with `ballotmesh registrar "
            "paper`, and you have taken that roll."
        )
        raise InputError(cause, name)


def require_room_for_paper(election: Election, styles: Mapping[str, str], name: str) -> None:
    """`styles` is by ballot id. Those that are in the box already are not counted again."""
    if not election.has_registrar:
        return
    roll, is_stored = election.roll, election.store.box.source_of
    new = Counter(style for ballot_id, style in styles.items() if not is_stored(ballot_id))
    stored, handed_out = roll.paper_ballots(), roll.paper_check_ins(election.manifest)
    for style, count in new.items():
        if stored[style] + count > handed_out[style]:
            which = f" of the style {quote(style)}" if election.manifest.groups else ""
            cause = (
                f"would make {stored[style] + count:,} paper ballots{which}, and the registrar "
                f"handed out {handed_out[style]:,}. Take their latest roll, or count the papers "
                "again."
            )
            raise InputError(cause, name)
