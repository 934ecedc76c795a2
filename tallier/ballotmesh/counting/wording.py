"""An outcome in sentences, the same in every command, screen and page."""

from collections.abc import Iterator, Sequence

from ballotmesh.counting.outcome import Outcome, Status
from ballotmesh.model.manifest.model import Method, Role, Selection
from ballotmesh.support.spelling import counted


def describe_outcome(outcome: Outcome) -> list[str]:
    if outcome.contest.method is Method.OTHER:
        return ["Not decided: its voting method is not one that Ballotmesh counts."]
    if not outcome.is_turnout_met:
        return [_without_turnout(outcome), *_turnout(outcome)]
    decision = [_motion(outcome)] if outcome.contest.is_motion else _seats(outcome)
    return [*decision, *_turnout(outcome)]


def describe_verdict(outcome: Outcome) -> str:
    """In a few words, without the arithmetic."""
    contest = outcome.contest
    if contest.method is Method.OTHER or outcome.is_turnout_met is None:
        return "Not decided."
    if not outcome.is_turnout_met:
        verdict = "Not carried" if contest.is_motion else "Nobody is elected"
        return f"{verdict}: the turnout was too low."
    if contest.is_motion:
        return {True: "Carried.", False: "Not carried.", None: "Not decided."}[outcome.carried]
    parts = {
        "Winner" if len(outcome.elected) == 1 else "Winners": _names(outcome.elected),
        "Tied": _names(outcome.tied),
        "Unresolved": outcome.unresolved and counted(outcome.unresolved, "seat"),
        "Vacant": outcome.vacant and counted(outcome.vacant, "seat"),
    }
    return " ".join(f"{label}: {what}." for label, what in parts.items() if what)


def describe_turnout(outcome: Outcome) -> str:
    """While the poll is open, from an outcome without votes. Empty if no turnout is needed."""
    reached, needed = outcome.turnout_reached, outcome.turnout_needed
    if not needed or reached is None:
        return ""
    if outcome.contest.needs_roll:
        least, short = describe_votes(outcome, needed), outcome.amount(needed - reached)
    else:
        least, short = counted(needed, "ballot"), f"{needed - reached:,}"
    verdict = "is met" if reached >= needed else f"is not met: {short} short"
    return f"The turnout of {least} {verdict}."


def describe_participation(outcome: Outcome) -> str:
    """Who took part, whatever the rules need."""
    if outcome.ballots is None or outcome.weight is None:
        return "The number of ballots is not known."
    cast = f"{counted(outcome.ballots, 'ballot')} cast"
    if outcome.is_weighted:
        cast += f", weighing {describe_votes(outcome, outcome.weight)}"
    if not outcome.roll_weight:
        return f"{cast}."
    # Rounded down, so that a turnout just short of a share never shows as that share.
    tenths = 1000 * outcome.weight // outcome.roll_weight
    whole = describe_votes(outcome, outcome.roll_weight)
    return f"{cast}: {tenths / 10:g}% of the {whole} on the roll."


def describe_votes(outcome: Outcome, votes: int) -> str:
    amount = outcome.amount(votes)
    return f"{amount} vote{'' if amount == '1' else 's'}"


def describe_blanks(outcome: Outcome, over_votes: int | None = None) -> str:
    """A record does not tell over-votes from blanks, so its reader gives no `over_votes`."""
    if outcome.weight is None:
        return "The number of blank ballots is not known."
    limit, unused = outcome.contest.limit, outcome.amount(outcome.unused_marks(over_votes or 0))
    if limit == 1:
        blanks = f"Blank: {unused}"
    else:
        blanks = f"Marks left blank: {unused} of {outcome.amount(outcome.weight * limit)}"
    if outcome.is_weighted:
        blanks += " by weight"
    if over_votes is None or (over_votes and outcome.is_weighted):
        return f"{blanks}, including any over-votes."
    return f"{blanks}. Over-votes recorded: {over_votes:,}."


def _without_turnout(outcome: Outcome) -> str:
    figures = f" The votes were {_figures(outcome)}." if outcome.contest.is_motion else ""
    if outcome.is_turnout_met is None:
        lacking = "the roll" if outcome.turnout_needed is None else "the number of ballots"
        return f"Not decided: without {lacking}, the turnout is not known.{figures}"
    return describe_verdict(outcome) + figures


def _turnout(outcome: Outcome) -> Iterator[str]:
    least = outcome.contest.turnout
    reached, needed = outcome.turnout_reached, outcome.turnout_needed
    if least is None or reached is None or needed is None:
        return
    if least.share is None:
        yield f"Turnout: {counted(reached, 'ballot')}. It needed {needed:,}."
    else:
        whole = describe_votes(outcome, outcome.roll_weight or 0)
        cast = f"{outcome.amount(reached)} of the {whole} on the roll"
        yield f"Turnout: {cast}. It needed {outcome.amount(needed)}, to have at least {least.text}."


def _figures(outcome: Outcome) -> str:
    yes, no = (outcome.amount(outcome.votes_for(role)) for role in (Role.FOR, Role.AGAINST))
    figures = f"{yes} for, {no} against"
    if abstentions := outcome.votes_for(Role.ABSTAIN):
        figures += f", {outcome.amount(abstentions)} abstaining"
    return f"{figures}, by weight" if outcome.is_weighted else figures


def _motion(outcome: Outcome) -> str:
    votes_for, votes_against = outcome.votes_for(Role.FOR), outcome.votes_for(Role.AGAINST)
    figures = _figures(outcome)
    if outcome.carried is None:
        return f"Not decided: {figures}. The ballot states no threshold for its super-majority."
    sentence = f"{'Carried' if outcome.carried else 'Not carried'}: {figures}."
    if (threshold := outcome.contest.threshold) and (decisive := votes_for + votes_against):
        needed = f"{outcome.amount(outcome.needed or 0)} of the {outcome.amount(decisive)}"
        return f"{sentence} It needed {needed} for and against, to have at least {threshold.text}."
    return f"{sentence} A tie is not a majority." if outcome.tied else sentence


def _seats(outcome: Outcome) -> Iterator[str]:
    contest, elected = outcome.contest, outcome.elected
    if elected:
        yield f"{'Winner' if len(elected) == 1 else 'Winners'}: {_names(elected)}."
    if tied := outcome.tied:
        seats = counted(contest.seats - len(elected), "seat")
        yield f"A tie for {seats}: {_names(tied)}. The election's own rules must settle it."
    if outcome.unresolved:
        yield f"Unresolved: {counted(outcome.unresolved, 'seat')}. {_why_unresolved(outcome)}"
    if outcome.vacant:
        yield f"Vacant: {counted(outcome.vacant, 'seat')}."
    if outcome.needed is not None:
        share = f"at least {contest.threshold.text}" if contest.threshold else "more than half"
        needed = describe_votes(outcome, outcome.needed)
        if outcome.least_needed < outcome.needed:
            needed = f"from {outcome.amount(outcome.least_needed)} to {needed}"
        yield f"A winner needed {needed}, to have {share}."


def _why_unresolved(outcome: Outcome) -> str:
    if outcome.contest.lacks_threshold:
        return "The ballot states no threshold for its super-majority."
    if not any(s.role is Role.WRITE_IN for s in outcome.with_status(Status.UNRESOLVED)):
        return "A winner needs a share of the valid ballots, and their number is not known."
    written = outcome.votes_for(Role.WRITE_IN)
    leads = all(written > outcome.votes[s.id] for s in outcome.contest.with_role(Role.CANDIDATE))
    return (
        f"Write-ins {'lead' if leads else 'could win'} with {describe_votes(outcome, written)}, "
        "pooled whatever name was written. They must be resolved under the election's own rules."
    )


def _names(selections: Sequence[Selection]) -> str:
    return "; ".join(selection.label for selection in selections)
