"""A holder's whole meeting: the panel, each box, each record, and the keys that are spent.

Every step follows from the board's status, the tallier's catalogue and the files that are here. So
a restart of any of the three needs no code of its own.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

from ballotmesh.boards import Board, LastStatus
from ballotmesh.boards.health import fault_of, keys_of, name_polls
from ballotmesh.protocol.parcels import fits_the_mesh
from ballotmesh.protocol.wire import pb
from ballotmesh.roles.holder import approving
from ballotmesh.roles.holder.approving import Consent
from ballotmesh.roles.holder.following import Following, Poll
from ballotmesh.roles.holder.proposals import read_proposal
from ballotmesh.roles.holder.wording import describe_audit, describe_results
from ballotmesh.roles.officer.file_names import CHARTER_NAME
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.files import locked
from ballotmesh.support.progress import Progress
from ballotmesh.support.spelling import fold

END = "end"
# With no more slots than this, spent keys cannot wait for the next approval.
_FEW_SLOTS = 1
_WAY_BACK = "Press Enter to see it again."
_UNPLUGGED = "Your board does not answer. Plug it in again: nothing is lost."
_BURIED = (
    "the officer has abandoned {poll} after your board began to decrypt it, so she may know its "
    "result. Tell the room before it is put again, and keep the key until that is explained."
)
_DESTROYING = {
    Consent.DESTROY: "No count needs the {keys} any more.",
    Consent.ABANDON: "The officer has abandoned {polls}. Destroy the {keys} only if the meeting "
    "was told so: those ballots can then never be counted.",
}


class Holder(Protocol):
    """The person at the computer."""

    def show(self, lines: Iterable[str]) -> None: ...

    def progress(self, task: str, done: int, total: int, /) -> None: ...

    def ask(self, question: str, consent: Consent | int) -> None:
        """Shows the question, and does not wait."""

    def typed(self, is_expected: Callable[[str], bool]) -> str | None:
        """A line, if one is ready. Does not wait. When there can be no more, it is END."""


@dataclass
class AttendanceSummary:
    """Polls are given by number, with 0 for a lone election."""

    board: LastStatus
    approved: list[int] = field(default_factory=list)
    destroyed: list[int] = field(default_factory=list)
    records: dict[int, Path] = field(default_factory=dict)
    # What failed its audit or was refused.
    problems: list[str] = field(default_factory=list)


class _NotAgreedError(Exception):
    """`typed` is None if the question lapsed."""

    def __init__(self, typed: str | None, consent: Consent | int) -> None:
        self.typed, self.consent = typed, consent


def attend(
    board: Board, folder: Path, holder: Holder, expect: str | None = None, jobs: int | None = None
) -> AttendanceSummary:
    """Returns when the holder ends it, or no poll is left. `expect` is the panel's fingerprint."""
    if not board.status().is_guardian:
        raise BallotmeshError("this board is no guardian. Run `ballotmesh enroll --guardian NAME`.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with locked(folder / ".lock", f"{folder} is in use by another holder. Name another folder."):
        return _Attendance(board, Following(board.mesh, folder), holder, expect, jobs).run()


class _Attendance:
    def __init__(
        self, board: Board, known: Following, holder: Holder, expect: str | None, jobs: int | None
    ) -> None:
        self._board, self._known, self._holder = board, known, holder
        self._expect, self._jobs = expect, jobs
        self._summary = AttendanceSummary(known.seen)
        self._terms_read = b""
        self._most_polls = 0
        self._said: set[str] = set()
        # The charters of keys that the holder was asked to destroy, to make room.
        self._asked_about: set[bytes] = set()
        self._poll_called_for = 0
        self._is_ending = False

    def run(self) -> AttendanceSummary:
        known = self._known
        self._board.while_silent = self._await_board
        while not self._is_over():
            self._listen()
            if not (self._take_terms() or self._take_record()):
                self._warn_of_buried_results()
                if not self._take_box():
                    self._rest()
        self._warn_of_buried_results()
        self._offer_to_destroy(known.spent(), Consent.DESTROY)
        self._offer_to_destroy(known.abandoned(), Consent.ABANDON)
        self._summary.board = known.seen
        return self._summary

    def _is_over(self) -> bool:
        known, status = self._known, self._known.seen.status
        if self._is_ending:
            return not known.awaits_record()
        is_last = not known.seen.panel_digest or 0 < self._most_polls <= status.last_poll
        return is_last and 0 < len(status.polls) == len(known.spent() + known.abandoned())

    # ---- The steps. Each says whether it did anything.

    def _take_terms(self) -> bool:
        known, receiver = self._known, self._known.receiver
        parcel = receiver.catalogue.terms
        self._note_if_too_large(parcel, "The charter", CHARTER_NAME)
        if parcel.sha256 == self._terms_read or not receiver.has(known.terms_path, parcel):
            return False
        self._terms_read = parcel.sha256
        with self._carrying_on():
            proposal = read_proposal(known.terms_path, self._expect)
            if proposal.digest != (known.seen.panel_digest or known.seen.charter_digest):
                self._holder.show(["", *proposal.describe()])
                proposal.approve(self._board, self._ask)
                self._holder.show(["Approved. Leave your board plugged in, and this running."])
            self._say_once(f"Attending {proposal.title}.")
            receiver.trust(proposal.tallier_key)
            self._most_polls = proposal.most_polls
        return True

    def _take_record(self) -> bool:
        for poll in self._known.polls():
            kept = poll.kept
            is_stored = not kept.has_tried_stored_record and kept.record.exists()
            kept.has_tried_stored_record = True
            if is_stored or (poll.has_untried_record and self._known.has_both(poll)):
                with self._carrying_on():
                    self._verify(poll, is_stored)
                return True
        return False

    def _verify(self, poll: Poll, is_stored: bool) -> None:
        kept, name = poll.kept, name_polls([poll.held])
        status = self._board.status(poll.held.charter_digest).status
        progress = self._one_task(f"Verifying the record of {name}")
        if is_stored:
            report = kept.verify_record(kept.record, status, progress, self._jobs)
        else:
            kept.joined = poll.record_on_offer
            report = kept.keep_record(status, progress, self._jobs)
        kept.has_record, kept.audit = True, None
        self._summary.records[poll.held.number] = kept.record
        heading = f"The record of {name} is verified, and kept in {kept.record}:"
        self._holder.show(["", heading, *describe_results(report.outcomes), ""])

    def _take_box(self) -> bool:
        polls = self._known.polls()
        for poll in sorted(polls, key=lambda poll: poll.held.number != self._poll_called_for):
            kept, box, name = poll.kept, poll.offered.box, name_polls([poll.held])
            self._note_if_too_large(box, f"The ballot box of {name}", kept.box.name)
            if self._is_ending or poll.needs_no_answer or not self._known.has_box(poll):
                continue
            if kept.audited != box.sha256:
                progress = self._one_task(f"Auditing the ballot box of {name}")
                with self._carrying_on():
                    kept.audit_box(box, progress, self._jobs)
                return True
            if kept.awaits_answer:
                with self._carrying_on():
                    self._approve(poll)
                return True
        return False

    def _approve(self, poll: Poll) -> None:
        board, audit, spent = self._board, poll.kept.audit, self._known.spent()
        assert audit is not None
        poll.kept.awaits_answer = False
        approved = f"You have approved the count of {name_polls([poll.held])}."
        if board.status(poll.held.charter_digest).status.approved_digest == audit.request.digest:
            self._say_once(approved)
            return

        # A box that is replaced meanwhile stays the question: the answer is about what was read.
        def has_lapsed() -> bool:
            poll.kept.awaits_answer = self._known.poll(poll.held).needs_no_answer
            return poll.kept.awaits_answer

        self._holder.show(["", *describe_audit(audit, approving.other_polls(board, audit))])
        approving.approve_count(board, audit, partial(self._ask, has_lapsed=has_lapsed), spent)
        self._summary.approved.append(poll.held.number)
        self._said.add(approved)
        self._holder.show([approved])
        self._note_destroyed(spent)

    def _warn_of_buried_results(self) -> None:
        """No record would show that a poll was counted in secret, and then put again."""
        for held in self._known.abandoned():
            problem = _BURIED.format(poll=name_polls([held]))
            if held.stage == pb.STAGE_LOCKED and problem not in self._summary.problems:
                self._summary.problems.append(problem)
                self._holder.show(["", f"STOP: {problem}"])

    def _make_room(self) -> None:
        known = self._known
        for find, consent in (known.spent, Consent.DESTROY), (known.abandoned, Consent.ABANDON):
            if polls := [held for held in find() if held.charter_digest not in self._asked_about]:
                self._asked_about.update(held.charter_digest for held in polls)
                self._holder.show(["", "Your board is running out of room for new polls."])
                self._offer_to_destroy(polls, consent)
                return

    def _offer_to_destroy(self, polls: Sequence[pb.HeldPoll], consent: Consent) -> None:
        if not polls:
            return
        question = _DESTROYING[consent].format(polls=name_polls(polls), keys=keys_of(polls))
        with self._carrying_on(), suppress(_NotAgreedError):
            self._ask(question, consent)
            self._board.destroy([held.charter_digest for held in polls])
            self._note_destroyed(polls)

    # ---- Waiting

    def _listen(self) -> None:
        if not self._known.listen():
            self._say_once("A file was altered on its way through the mesh. Fetching it again.")

    def _rest(self) -> None:
        seen = self._known.seen
        if fault := fault_of(seen):
            self._say_once(f"Your board {fault}")
        self._holder.progress(*self._what_is_awaited())
        if self._is_ending:
            return
        if seen.panel_digest and seen.status.free_slots <= _FEW_SLOTS:
            self._make_room()
        # Not the number of a poll whose question is still to come.
        past = (poll for poll in self._known.polls() if poll.kept.audit or poll.needs_no_answer)
        commands = END, "", *(str(poll.held.number) for poll in past)
        if (typed := self._holder.typed(lambda line: fold(line) in commands)) is not None:
            self._is_ending |= fold(typed) == END
            self._bring_back(fold(typed))

    def _what_is_awaited(self) -> tuple[str, int, int]:
        receiver = self._known.receiver
        if not self._board.mesh.link.connected:
            return _UNPLUGGED, 0, 0
        if receiver.hears_officer and (download := receiver.download):
            return f"Receiving {download.path.name}", download.received_bytes, download.parcel.size
        what = "a poll to close" if receiver.is_trusting else "a panel to approve"
        what = what if receiver.hears_officer else "the officer's computer"
        return f'Waiting for {what}. Type "{END}" when the meeting is over.', 0, 0

    def _await_board(self) -> None:
        """An answer that was given is carried out when the board is back."""
        self._holder.progress(_UNPLUGGED, 0, 0)
        if self._is_ending or self._holder.typed(lambda line: fold(line) == END):
            self._is_ending = True
            raise BallotmeshError("your board does not answer. Plug it in, and run this again.")

    # ---- Asking and telling

    def _ask(
        self, question: str, consent: Consent | int, has_lapsed: Callable[[], bool] = lambda: False
    ) -> None:
        """Files go on arriving meanwhile."""
        self._holder.ask(question, consent)
        while (typed := self._holder.typed(lambda _: True)) is None:
            if has_lapsed():
                raise _NotAgreedError(None, consent)
            self._listen()
        self._is_ending |= fold(typed) == END
        if fold(typed) != str(consent):
            raise _NotAgreedError(fold(typed), consent)

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        """One bad file or refusal does not end the attendance."""
        try:
            yield
        except _NotAgreedError as refusal:
            self._note_refusal(refusal.typed, refusal.consent)
        except BallotmeshError as error:
            if self._is_ending and not self._board.mesh.link.connected:
                raise
            self._summary.problems.append(str(error))
            self._holder.show(["", *f"STOP: {error}".splitlines()])

    def _note_refusal(self, typed: str | None, consent: Consent | int) -> None:
        if typed is None:
            self._holder.show(["", "That needs no answer now: the officer has gone on."])
        elif isinstance(consent, int) and typed.isdecimal():
            self._holder.show([f"STOP: {approving.wrong_number(consent, typed)}", _WAY_BACK])
            self._bring_back(typed)
        elif not self._is_ending:
            self._holder.show([f"Nothing was approved. {_WAY_BACK}"])

    def _bring_back(self, typed: str) -> None:
        """Enter brings back all that was left unanswered, and a number that poll."""
        if not typed:
            self._terms_read = b""
            self._asked_about.clear()
        for held, kept, _ in self._known.polls():
            if typed in ("", str(held.number)):
                kept.awaits_answer = kept.audit is not None
                self._poll_called_for = held.number if typed else 0

    def _note_destroyed(self, polls: Sequence[pb.HeldPoll]) -> None:
        if polls:
            self._summary.destroyed += (held.number for held in polls)
            self._holder.show([f"Your board has destroyed the {keys_of(polls)}."])

    def _note_if_too_large(self, parcel: pb.Parcel, what: str, name: str) -> None:
        if parcel.size and not fits_the_mesh(parcel):
            self._say_once(
                f"{what} is too large for the mesh. Get {name} from the officer, stop this, and "
                f"run `ballotmesh guardian {name}`."
            )

    def _say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            self._holder.show([line])

    def _one_task(self, task: str) -> Progress:
        return lambda _task, done, total: self._holder.progress(task, done, total)
