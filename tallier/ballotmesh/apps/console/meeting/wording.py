"""How polls stand, in words that the console and the projector share."""

from collections.abc import Iterator

from ballotmesh.counting import Outcome, describe_participation, describe_turnout, describe_verdict
from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.describing import describe_styles, describe_times
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.meeting.snapshot import PollSnapshot
from ballotmesh.support.language import N_, _, ngettext

# Translators: Each of these says how a poll stands.
_STATES = {
    Phase.CEREMONY: N_("Has no key yet"),
    Phase.VOID: N_("Has no key yet"),
    Phase.FAILED: N_("Got no key"),
    Phase.READY: N_("Ready to open"),
    Phase.CLOSED: N_("Waits for the holders"),
    Phase.ABANDONED: N_("Abandoned"),
}


def state_of(poll: PollSnapshot) -> str:
    if poll.results:
        contests = poll.results.contests
        if len(contests) == 1:
            return describe_verdict(contests[0]).rstrip(".")
        return _("Counted, with a tie") if any(one.tied for one in contests) else _("Counted")
    if poll.awaits_mixing:
        return _("Being mixed")
    if poll.is_closing:
        return (
            _("Waits for the registrar") if poll.awaits_registrar else _("Ended by the registrar")
        )
    if poll.is_open:
        return ngettext("OPEN, %(num)s ballot", "OPEN, %(num)s ballots", poll.cast)
    return _(_STATES[poll.phase])


def turnout_lines(turnout: Outcome) -> list[str]:
    return [line for line in (describe_participation(turnout), describe_turnout(turnout)) if line]


def turnout_share(turnout: Outcome) -> float | None:
    """Of the roll's weight, if there is a roll."""
    return (turnout.weight or 0) / turnout.roll_weight if turnout.roll_weight else None


def conditions(manifest: Manifest) -> Iterator[str]:
    """Who votes and when, unless it is everyone for as long as the poll is open."""
    if len(manifest.contests) == 1 and 0 < len(manifest.groups) == len(manifest.styles):
        yield _("Only these groups vote: %(groups)s.", groups=", ".join(manifest.groups))
    elif manifest.groups:
        yield from describe_styles(manifest)
    if manifest.start or manifest.end:
        yield from describe_times(manifest)
