"""What happened at each stage of a count, in sentences."""

from collections.abc import Sequence

from ballotmesh.counting.outcome import Transfers
from ballotmesh.counting.rules.stages import Stage, Tie
from ballotmesh.model.manifest.model import Role, Selection
from ballotmesh.support import language
from ballotmesh.support.language import _, ngettext

MOST_NAMES_SHOWN = 20


def names_of(selections: Sequence[Selection]) -> str:
    """Voters can write in any number of names, so a long list is cut short."""
    written = [one for one in selections if one.is_write_in]
    left_out = {one.id for one in written[MOST_NAMES_SHOWN:]}
    names = "; ".join(one.label for one in selections if one.id not in left_out)
    if not left_out:
        return names
    return _("%(names)s; and %(num)s more", names=names, num=language.number(len(left_out)))


def stage_heading(transfers: Transfers, number: int) -> str:
    if number == 1:
        return _("First preferences")
    stage, before = transfers.stages[number - 1], transfers.stages[number - 2]
    if stage.source is None:
        return _("The surpluses are transferred")
    name = transfers.runners[stage.source].label
    if stage.source == before.excluded:
        return _("The votes of %(name)s are transferred", name=name)
    return _("The surplus of %(name)s is transferred", name=name)


def describe_stage(transfers: Transfers, number: int) -> list[str]:
    stage, sentences = transfers.stages[number - 1], []
    reopening = [one for one in transfers.runners if one.role is Role.REOPEN]
    if number == 1 and len(reopening) > 1:
        sentences.append(
            _(
                # Translators: "name" is the choice "Re-open nominations".
                "%(name)s stands once for each seat. Wherever it is ranked, its numbered copies "
                "come next.",
                name=reopening[0].label,
            )
        )
    if stage.elected:
        names = _names(transfers, stage.elected)
        sentences.append(_("Elected, with the quota: %(names)s.", names=names))
    if stage.tie:
        sentences.append(_tie(transfers, stage, stage.tie))
    elif stage.excluded is not None:
        name = _names(transfers, [stage.excluded])
        sentences.append(_("Excluded, with the fewest votes: %(name)s.", name=name))
    if stage.remaining:
        names = _names(transfers, stage.remaining)
        sentences.append(
            _("Elected, as no more are left than there are seats: %(names)s.", names=names)
        )
    return sentences


def describe_lots(transfers: Transfers) -> list[str]:
    drawn = [
        str(number)
        for number, stage in enumerate(transfers.stages, 1)
        if stage.tie and stage.tie.stage is None
    ]
    sentence = ngettext(
        "A tie was decided by lot, at stage %(stages)s.",
        "Ties were decided by lot, at stages %(stages)s.",
        len(drawn),
        stages=", ".join(drawn),
    )
    return [sentence] if drawn else []


def _tie(transfers: Transfers, stage: Stage, tie: Tie) -> str:
    names, name = _names(transfers, tie.among), _names(transfers, [tie.chosen])
    if stage.excluded is None:
        level = _("Equal surpluses: %(names)s.", names=names)
        by_lot = _("Transferred first, by lot: %(name)s.", name=name)
        by_votes = _(
            "Transferred first, with more votes at stage %(stage)s: %(name)s.",
            stage=tie.stage,
            name=name,
        )
    else:
        level = _("Tied for the fewest votes: %(names)s.", names=names)
        by_lot = _("Excluded, by lot: %(name)s.", name=name)
        by_votes = _(
            "Excluded, with fewer votes at stage %(stage)s: %(name)s.", stage=tie.stage, name=name
        )
    return f"{level} {by_lot if tie.stage is None else by_votes}"


def _names(transfers: Transfers, runners: Sequence[int]) -> str:
    return names_of([transfers.runners[runner] for runner in runners])
