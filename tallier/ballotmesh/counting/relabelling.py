"""An outcome under other names for its choices, as in another language. Nothing is recounted."""

from dataclasses import replace

from msgspec import structs

from ballotmesh.counting.outcome import Outcome
from ballotmesh.counting.ranked import runners
from ballotmesh.counting.written import WrittenSelection
from ballotmesh.model.manifest.model import Contest, Selection
from ballotmesh.model.manifest.wordings import Member, Worded
from ballotmesh.support.language import _
from ballotmesh.support.quoting import quoted


class _QuotedSelection(Selection, frozen=True):
    @property
    def label(self) -> str:
        return quoted(super().label, shared_language(self, "name", "party"))


class _QuotedWrittenSelection(WrittenSelection, frozen=True):
    @property
    def label(self) -> str:
        return _("%(name)s (write-in)", name=quoted(self.shown_name))


def shared_language(part: Worded, *members: Member) -> str:
    """That of the texts that it has among those. Empty if they are not all in one."""
    languages = {part.language_of(member) for member in members if getattr(part, member)}
    return languages.pop() if len(languages) == 1 else ""


def quoted_contest(contest: Contest) -> Contest:
    """Its name and its choices' labels are `quoted`, and so is each in any sentence about it."""
    selections = tuple(_QuotedSelection(**structs.asdict(one)) for one in contest.selections)
    name = quoted(contest.name, contest.language_of("name"))
    return replace(contest, name=name, selections=selections)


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
