"""An outcome in sentences, the same in every command, screen and page."""

from collections.abc import Iterator

from ballotmesh.counting.outcome import Outcome, Standing, Status
from ballotmesh.counting.stage_wording import MOST_NAMES_SHOWN, describe_lots, names_of
from ballotmesh.model.manifest.model import Method, Role, Selection
from ballotmesh.support.language import _, ngettext, number, percent


def describe_outcome(outcome: Outcome) -> list[str]:
    if outcome.contest.method is Method.OTHER:
        return [_("Not decided: its voting method is not one that Ballotmesh counts.")]
    if not outcome.is_turnout_met:
        return [" ".join(_without_turnout(outcome)), *_turnout(outcome), *_merges(outcome)]
    decision = [" ".join(_motion(outcome))] if outcome.contest.is_motion else _seats(outcome)
    return [*decision, *_turnout(outcome), *_merges(outcome)]


def describe_verdict(outcome: Outcome) -> str:
    """In a few words, without the arithmetic."""
    contest = outcome.contest
    if contest.method is Method.OTHER or outcome.is_turnout_met is None:
        return _("Not decided.")
    if not outcome.is_turnout_met:
        if contest.is_motion:
            return _("Not carried: the turnout was too low.")
        return _("Nobody is elected: the turnout was too low.")
    if contest.is_motion:
        verdicts = {True: _("Carried."), False: _("Not carried."), None: _("Not decided.")}
        return verdicts[outcome.carried]
    sentences = (
        _winners(outcome),
        _("Tied: %(names)s.", names=names_of(outcome.tied)) if outcome.tied else "",
        _unresolved(outcome),
        _vacant(outcome),
        *(describe_lots(outcome.transfers) if outcome.transfers else ()),
        _("The officer merged written names.") if outcome.merges else "",
    )
    return " ".join(filter(None, sentences))


def describe_turnout(outcome: Outcome) -> str:
    """While the poll is open, from an outcome without votes. Empty if no turnout is needed."""
    reached, needed = outcome.turnout_reached, outcome.turnout_needed
    if not needed or reached is None:
        return ""
    if not outcome.contest.needs_roll:
        if reached >= needed:
            return ngettext(
                "The turnout of %(num)s ballot is met.",
                "The turnout of %(num)s ballots is met.",
                needed,
            )
        return ngettext(
            "The turnout of %(num)s ballot is not met: %(short)s short.",
            "The turnout of %(num)s ballots is not met: %(short)s short.",
            needed,
            short=number(needed - reached),
        )
    if reached >= needed:
        return ngettext(
            "The turnout of %(num)s vote is met.",
            "The turnout of %(num)s votes is met.",
            _plural(outcome, needed),
            num=outcome.amount(needed),
        )
    return ngettext(
        "The turnout of %(num)s vote is not met: %(short)s short.",
        "The turnout of %(num)s votes is not met: %(short)s short.",
        _plural(outcome, needed),
        num=outcome.amount(needed),
        short=outcome.amount(needed - reached),
    )


def describe_participation(outcome: Outcome) -> str:
    """Who took part, whatever the rules need."""
    if outcome.ballots is None or outcome.weight is None:
        return _("The number of ballots is not known.")
    if outcome.is_weighted:
        cast = ngettext(
            # Translators: It stands alone, or before a colon. "votes" is like "7 votes".
            "%(num)s ballot cast, weighing %(votes)s",
            "%(num)s ballots cast, weighing %(votes)s",
            outcome.ballots,
            votes=describe_votes(outcome, outcome.weight),
        )
    else:
        cast = ngettext("%(num)s ballot cast", "%(num)s ballots cast", outcome.ballots)
    if not outcome.roll_weight:
        return f"{cast}."
    # Rounded down, so that a turnout just short of a share never shows as that share.
    tenths = 1000 * outcome.weight // outcome.roll_weight
    return ngettext(
        # Translators: "cast" is like "3 ballots cast".
        "%(cast)s: %(share)s of the %(num)s vote on the roll.",
        "%(cast)s: %(share)s of the %(num)s votes on the roll.",
        _plural(outcome, outcome.roll_weight),
        num=outcome.amount(outcome.roll_weight),
        cast=cast,
        share=percent(f"{tenths / 10:g}"),
    )


def describe_votes(outcome: Outcome, votes: int) -> str:
    amount = outcome.amount(votes)
    return ngettext("%(num)s vote", "%(num)s votes", _plural(outcome, votes), num=amount)


def describe_blanks(outcome: Outcome, over_votes: int | None = None) -> str:
    """A record does not tell over-votes from blanks, so its reader gives no `over_votes`."""
    if outcome.weight is None:
        return _("The number of blank ballots is not known.")
    return " ".join([_blanks(outcome, outcome.weight, over_votes), *_not_counted(outcome)])


def shown_standings(outcome: Outcome) -> list[Standing]:
    """Without the rarest written names. `describe_blanks` says how many those are."""
    rest = [s for s in outcome.standings if s.selection.id not in outcome.contest.positions]
    hidden = {s.selection.id for s in rest[MOST_NAMES_SHOWN:] if s.status is not Status.WINS}
    return [standing for standing in outcome.standings if standing.selection.id not in hidden]


def shown_choices(outcome: Outcome) -> list[Selection]:
    """The same, with the listed ones first and in the ballot's order."""
    shown, listed = shown_standings(outcome), outcome.contest.positions
    written = (one.selection for one in shown if one.selection.id not in listed)
    return [*outcome.contest.selections, *written]


def _plural(outcome: Outcome, votes: int) -> int:
    """What chooses the noun's form. gettext has no rule for fractions, so they go as two does."""
    whole, fraction = divmod(votes, 10**outcome.decimals)
    return 2 if fraction else int(whole)


def _not_counted(outcome: Outcome) -> Iterator[str]:
    if outcome.spoiled:
        yield ngettext("Spoiled: %(num)s ballot.", "Spoiled: %(num)s ballots.", outcome.spoiled)
    passed_over = number(outcome.passed_over)
    if outcome.passed_over and outcome.contest.is_ranked:
        yield _("Ballots that rank nobody who is in the count: %(num)s.", num=passed_over)
    elif outcome.passed_over:
        yield _("Marks for someone whom the ballot had named already: %(num)s.", num=passed_over)
    if rare := len(outcome.set_aside):
        yield _("Written names on too few ballots to enter the count: %(num)s.", num=number(rare))
    if hidden := len(outcome.standings) - len(shown_standings(outcome)):
        yield _(
            "Further written names, which results.csv and the JSON list: %(num)s.",
            num=number(hidden),
        )


def _blanks(outcome: Outcome, weight: int, over_votes: int | None) -> str:
    limit, unused = outcome.contest.limit, outcome.amount(outcome.unused_marks(over_votes or 0))
    if limit == 1 or outcome.contest.is_ranked:
        blanks = _("Blank: %(num)s", num=unused)
    else:
        marks = outcome.amount(weight * limit)
        blanks = _("Marks left blank: %(num)s of %(marks)s", num=unused, marks=marks)
    if outcome.is_weighted:
        # Translators: "blanks" is like "Blank: 3".
        blanks = _("%(blanks)s by weight", blanks=blanks)
    if over_votes is None or (over_votes and outcome.is_weighted):
        # Translators: "blanks" is like "Blank: 3". An over-vote has more marks than are allowed.
        return _("%(blanks)s, including any over-votes.", blanks=blanks)
    return f"{blanks}. " + _("Over-votes recorded: %(num)s.", num=number(over_votes))


def _without_turnout(outcome: Outcome) -> Iterator[str]:
    if outcome.is_turnout_met is not None:
        yield describe_verdict(outcome)
    elif outcome.turnout_needed is None:
        yield _("Not decided: without the roll, the turnout is not known.")
    else:
        yield _("Not decided: without the number of ballots, the turnout is not known.")
    if outcome.contest.is_motion:
        # Translators: "figures" is like "4 for, 2 against".
        yield _("The votes were %(figures)s.", figures=_figures(outcome))


def _turnout(outcome: Outcome) -> Iterator[str]:
    least = outcome.contest.turnout
    reached, needed = outcome.turnout_reached, outcome.turnout_needed
    if least is None or reached is None or needed is None:
        return
    if least.share is None:
        yield ngettext(
            "Turnout: %(num)s ballot. It needed %(needed)s.",
            "Turnout: %(num)s ballots. It needed %(needed)s.",
            reached,
            needed=number(needed),
        )
        return
    whole = outcome.roll_weight or 0
    yield ngettext(
        "Turnout: %(cast)s of the %(num)s vote on the roll. It needed %(needed)s, to have at "
        "least %(share)s.",
        "Turnout: %(cast)s of the %(num)s votes on the roll. It needed %(needed)s, to have at "
        "least %(share)s.",
        _plural(outcome, whole),
        num=outcome.amount(whole),
        cast=outcome.amount(reached),
        needed=outcome.amount(needed),
        share=least.text,
    )


def _figures(outcome: Outcome) -> str:
    yes, no = (outcome.amount(outcome.votes_for(role)) for role in (Role.FOR, Role.AGAINST))
    if abstentions := outcome.votes_for(Role.ABSTAIN):
        figures = ngettext(
            "%(yes)s for, %(no)s against, %(num)s abstaining",
            "%(yes)s for, %(no)s against, %(num)s abstaining",
            _plural(outcome, abstentions),
            num=outcome.amount(abstentions),
            yes=yes,
            no=no,
        )
    else:
        figures = _("%(yes)s for, %(no)s against", yes=yes, no=no)
    # Translators: "figures" is like "4 for, 2 against".
    return _("%(figures)s, by weight", figures=figures) if outcome.is_weighted else figures


def _motion(outcome: Outcome) -> Iterator[str]:
    figures = _figures(outcome)
    if outcome.carried is None:
        yield _("Not decided: %(figures)s.", figures=figures)
        yield _why_unresolved(outcome)
        return
    if outcome.carried:
        yield _("Carried: %(figures)s.", figures=figures)
    else:
        yield _("Not carried: %(figures)s.", figures=figures)
    decisive = outcome.votes_for(Role.FOR) + outcome.votes_for(Role.AGAINST)
    if (threshold := outcome.contest.threshold) and decisive:
        yield _(
            "It needed %(needed)s of the %(decisive)s for and against, to have at least %(share)s.",
            needed=outcome.amount(outcome.needed or 0),
            decisive=outcome.amount(decisive),
            share=threshold.text,
        )
    elif outcome.tied:
        yield _("A tie is not a majority.")


def _winners(outcome: Outcome) -> str:
    if not (elected := outcome.elected):
        return ""
    # Translators: They may be people of any gender, or proposals.
    return ngettext(
        "Winner: %(names)s.", "Winners: %(names)s.", len(elected), names=names_of(elected)
    )


def _unresolved(outcome: Outcome) -> str:
    if not (seats := outcome.unresolved):
        return ""
    return ngettext("Unresolved: %(num)s seat.", "Unresolved: %(num)s seats.", seats)


def _vacant(outcome: Outcome) -> str:
    if not (seats := outcome.vacant):
        return ""
    return ngettext("Vacant: %(num)s seat.", "Vacant: %(num)s seats.", seats)


def _seats(outcome: Outcome) -> Iterator[str]:
    if outcome.elected:
        yield _winners(outcome)
    if tied := outcome.tied:
        yield ngettext(
            "A tie for %(num)s seat: %(names)s. The election's own rules must settle it.",
            "A tie for %(num)s seats: %(names)s. The election's own rules must settle it.",
            outcome.contest.seats - len(outcome.elected) - outcome.vacant,
            names=names_of(tied),
        )
    if outcome.unresolved:
        yield f"{_unresolved(outcome)} {_why_unresolved(outcome)}"
    if outcome.vacant:
        why = [_("The voters chose to re-open nominations.")] if outcome.reopens else []
        yield " ".join([_vacant(outcome), *why])
    if outcome.transfers:
        yield from describe_lots(outcome.transfers)
    if withdrawn := outcome.with_status(Status.WITHDRAWN):
        yield _(
            "Withdrawn before the count, and passed over: %(names)s.", names=names_of(withdrawn)
        )
    if outcome.needed is not None:
        yield _share_needed(outcome, outcome.needed)


def _share_needed(outcome: Outcome, needed: int) -> str:
    votes = describe_votes(outcome, needed)
    if outcome.least_needed < needed:
        # Translators: As in "A winner needed from 3 to 5 votes".
        votes = _(
            "from %(least)s to %(votes)s", least=outcome.amount(outcome.least_needed), votes=votes
        )
    if threshold := outcome.contest.threshold:
        return _(
            # Translators: "votes" is like "5 votes", or "from 3 to 5 votes".
            "A winner needed %(votes)s, to have at least %(share)s.",
            votes=votes,
            share=threshold.text,
        )
    return _("A winner needed %(votes)s, to have more than half.", votes=votes)


def _why_unresolved(outcome: Outcome) -> str:
    if outcome.contest.lacks_threshold:
        return _("The ballot states no threshold for its super-majority.")
    if not any(s.role is Role.WRITE_IN for s in outcome.with_status(Status.UNRESOLVED)):
        return _("A winner needs a share of the valid ballots, and their number is not known.")
    written = outcome.votes_for(Role.WRITE_IN)
    votes = describe_votes(outcome, written)
    if all(written > outcome.votes[s.id] for s in outcome.contest.with_role(Role.CANDIDATE)):
        pool = _("Write-ins lead with %(votes)s, pooled whatever name was written.", votes=votes)
    else:
        pool = _(
            "Write-ins could win with %(votes)s, pooled whatever name was written.", votes=votes
        )
    return f"{pool} " + _("They must be resolved under the election's own rules.")


def _merges(outcome: Outcome) -> Iterator[str]:
    if (unmerged := outcome.unmerged) is None:
        return
    before = {one.id: one for one in unmerged.choices}

    def votes_of(key: str) -> str:
        votes = unmerged.votes[key]
        if outcome.contest.is_ranked:
            return ngettext("%(num)s first preference", "%(num)s first preferences", votes)
        return describe_votes(unmerged, votes)

    for key, into in outcome.merges.items():
        yield _(
            # Translators: Each "votes" is like "2 votes", or "2 first preferences".
            "The officer merged %(name)s with %(votes)s into %(other)s with %(other_votes)s.",
            name=before[key].label,
            votes=votes_of(key),
            other=before[into].label,
            other_votes=votes_of(into),
        )
    if (unmerged.statuses, unmerged.vacant) == (outcome.statuses, outcome.vacant):
        yield _("The result is the same without merging.")
    else:
        verdict = describe_verdict(unmerged)
        yield _("Merging CHANGED the result. Without it: %(verdict)s", verdict=verdict)
