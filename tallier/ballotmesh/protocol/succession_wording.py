"""Successions in sentences, for holders, the minutes, the audit and the record's reader."""

from collections.abc import Callable

from ballotmesh.protocol.charter import Charter
from ballotmesh.protocol.panel import Panel
from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.protocol.succession import OFFICER, Lineage, Succession
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.language import _, ngettext
from ballotmesh.support.text import printable

_Quote = Callable[[str], str]


def succession_lines(terms: Charter | Panel, quote: _Quote = printable) -> list[str]:
    """Each that has been enacted and, for one key, what they cost it. None if there are none."""
    lineage = terms.lineage
    lines = [describe_step(lineage, succession, quote) for succession in lineage.steps]
    if isinstance(terms, Charter) and terms.unerased_boards:
        exposure = _("Whoever has a lost board still has that guardian's part of this key.")
        lines.append(f"{exposure} {second_count_text(terms.cheats_for_second_count)}")
    return lines


def second_count_text(cheats: int) -> str:
    if cheats <= 0:
        return _(
            "If a board that was called lost still works, the officer could get a second count "
            "with no other help, and read a ballot by comparing the two."
        )
    return ngettext(
        "If a board that was called lost still works, the officer needs the help of %(num)s "
        "holder to get a second count.",
        "If a board that was called lost still works, the officer needs the help of %(num)s "
        "holders to get a second count.",
        cheats,
    )


def successor_words(succession: Succession) -> str:
    what = Compared.OFFICER if succession.number == OFFICER else Compared.BOARD
    return spoken(what, succession.successor.fingerprint)


def successions_as_json(lineage: Lineage) -> list[dict[str, object]]:
    return [
        {
            "step": succession.step,
            "number": succession.number,
            "name": succession.successor.name,
            "fingerprint": fingerprint_text(succession.successor.fingerprint),
            "former_name": succession.predecessor.name,
            "former_fingerprint": fingerprint_text(succession.predecessor.fingerprint),
            "erased": succession.is_retirement,
            "approved_by": _approvers(lineage, succession),
        }
        for succession in lineage.steps
    ]


def describe_step(lineage: Lineage, succession: Succession, quote: _Quote = printable) -> str:
    facts = {
        "step": succession.step,
        "guardian": succession.number,
        "old": quote(succession.predecessor.name),
        "new": quote(succession.successor.name),
        "key": quote(fingerprint_text(succession.successor.fingerprint)),
    }
    if succession.number == OFFICER:
        what = _("Succession %(step)s: the officer's key was replaced by %(key)s.", **facts)
    elif succession.is_retirement:
        what = _(
            "Succession %(step)s: the board of guardian %(guardian)s (%(old)s) erased itself, and "
            "that of %(new)s, %(key)s, took its place.",
            **facts,
        )
    else:
        what = _(
            "Succession %(step)s: the board of guardian %(guardian)s (%(old)s) was called lost, "
            "and that of %(new)s, %(key)s, took its place.",
            **facts,
        )
    before = lineage.before(succession.step)
    approvers = ", ".join(
        _("guardian %(guardian)s (%(name)s)", guardian=one, name=quote(before.member(one).name))
        for one in _approvers(lineage, succession)
    )
    # Translators: "guardians" is like "guardian 1 (Ann), guardian 2 (Bo)".
    return f"{what} " + _("Approved by %(guardians)s.", guardians=approvers)


def _approvers(lineage: Lineage, succession: Succession) -> list[int]:
    return sorted(one.guardian for one in lineage.enactments[succession.step - 1].approvals)
