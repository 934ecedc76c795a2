"""What became of every number that a meeting took, so that none is silently missing."""

from dataclasses import dataclass

from ballotmesh.model.manifest import Manifest
from ballotmesh.roles.officer.count.results import Results, results_of
from ballotmesh.roles.officer.election import KEYED, Election, Phase
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.meeting.agenda import Item
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.support import language
from ballotmesh.support.language import N_, _

_NO_RESULT = {
    Phase.CEREMONY: N_("Not counted: its key is not made yet."),
    Phase.VOID: N_("Never held: its key ceremony ended in a complaint."),
    Phase.FAILED: N_("Never held: its key was not made, so nobody could vote."),
    Phase.READY: N_("Not counted: voting has not opened."),
    Phase.VOTING: N_("Not counted yet: voting is open."),
    Phase.CLOSED: N_("Not counted yet: voting has closed. Ballots cast: %(num)s."),
    Phase.ABANDONED: N_("Abandoned by the officer, and never counted. Ballots cast: %(num)s."),
    None: N_(
        "The officer's folder holds nothing of this number, as after a backup is restored. The "
        "holders' boards show whether it was used."
    ),
}


@dataclass(frozen=True)
class Poll:
    number: int
    # Both None for a number that the folder passed over.
    election: Election | None
    phase: Phase | None
    # None unless it is counted.
    results: Results | None = None
    # The rest is of one that is not. Only an abandoned poll's approvals are told.
    cast: int = 0
    approvals: int = 0
    put_again_as: int | None = None

    @property
    def standing(self) -> str:
        """Why it has no result."""
        if self.results:
            return ""
        sentences = [_(_NO_RESULT[self.phase], num=language.number(self.cast))]
        if self.approvals:
            sentences.append(
                _("Guardians who had approved its count: %(num)s.", num=self.approvals)
            )
        if self.put_again_as:
            sentences.append(_("It was put again as poll %(poll)s.", poll=self.put_again_as))
        return " ".join(sentences)

    @property
    def manifest(self) -> Manifest | None:
        return self.election.manifest if self.election else None

    @property
    def heading(self) -> str:
        """For where its whole wording follows."""
        return heading_of(self.manifest) if self.manifest else self.subject

    @property
    def subject(self) -> str:
        return self.election.subject if self.election else _("Not known")

    @property
    def key_fingerprint(self) -> bytes | None:
        is_keyed = self.election and self.phase in KEYED
        return self.election.certificate.key_fingerprint if self.election and is_keyed else None

    @property
    def is_pending(self) -> bool:
        """Whether it has ballots, or may come to, that are still to be counted."""
        return self.phase in (Phase.CEREMONY, Phase.READY, Phase.VOTING, Phase.CLOSED)


@dataclass(frozen=True)
class Proceedings:
    title: str
    # Every number from 1 to the highest. A lone election is the only poll of its own.
    polls: tuple[Poll, ...]
    # The agenda's items that have never been put.
    not_put: tuple[Item, ...] = ()

    @property
    def counted(self) -> list[tuple[Election, Results]]:
        return [(p.election, p.results) for p in self.polls if p.election and p.results]


def heading_of(manifest: Manifest) -> str:
    return manifest.contests[0].name if len(manifest.contests) == 1 else manifest.title


def proceedings_of(source: Election | Meeting) -> Proceedings:
    if isinstance(source, Election):
        return Proceedings(source.manifest.title, (_poll(source, source.phase),))
    items, phases = source.agenda.items(), source.polls()
    put_again = {
        number: later[0]
        for item in items
        for number in item.polls
        if (later := [other for other in item.polls if other > number])
    }
    polls = tuple(
        _poll(source.election(number), phases[number], put_again.get(number))
        if number in phases
        else Poll(number, None, None)
        for number in range(1, max(phases, default=0) + 1)
    )
    return Proceedings(source.title, polls, tuple(item for item in items if not item.polls))


def _poll(election: Election, phase: Phase, put_again: int | None = None) -> Poll:
    if phase is Phase.COUNTED:
        return Poll(election.number, election, phase, results_of(election))
    cast = BallotBox(election).turnout().cast
    approvals = len(election.store.count.approvals()) if phase is Phase.ABANDONED else 0
    return Poll(election.number, election, phase, None, cast, approvals, put_again)
