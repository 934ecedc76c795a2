"""An outcome under other names for its choices, as in another language. Nothing is recounted."""

from dataclasses import replace

from msgspec import structs

from ballotmesh.counting.outcome import Outcome
from ballotmesh.counting.ranked import runners
from ballotmesh.counting.written import WrittenSelection
from ballotmesh.model.manifest.model import Contest, Selection
from ballotmesh.support.language import _
from ballotmesh.support.quoting import quoted


class _QuotedSelection(Selection, frozen=True):
    @property
    def label(self) -> str:
        return quoted(super().label)


class _QuotedWrittenSelection(WrittenSelection, frozen=True):
    @property
    def label(self) -> str:
        return _("%(name)s (write-in)", name=quoted(self.shown_name))


def quoted_contest(contest: Contest) -> Contest:
    """Its name and its choices' labels are `quoted`, and so is each in any sentence about it."""
    selections = tuple(_QuotedSelection(**structs.asdict(one)) for one in contest.selections)
    return replace(contest, name=quoted(contest.name), selections=selections)


def relabelled(outcome: Outcome, contest: Contest) -> Outcome:
    """`contest` is its own, as `quoted_contest` gives it in some language."""
    shown = replace(
        outcome,
        contest=contest,
        written=tuple(_QuotedWrittenSelection(**structs.asdict(one)) for one in outcome.written),
        unmerged=outcome.unmerged and relabelled(outcome.unmerged, contest),
    )
    if outcome.transfers is None:
        return shown
    return replace(shown, transfers=replace(outcome.transfers, runners=runners(shown)))
