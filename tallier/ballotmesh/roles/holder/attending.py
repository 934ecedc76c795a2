"""A holder's whole meeting: the panel, each box, each record, and the keys that are spent.

Every step follows from the board's status, the tallier's catalogue and the files that are here. So
a restart of any of the three needs no code of its own.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from ballotmesh.boards import Board, LastStatus
from ballotmesh.boards.health import fault_of, holding, keys_of, name_polls
from ballotmesh.boards.link import USB_BOARD
from ballotmesh.protocol.parcels import fits_the_mesh
from ballotmesh.protocol.wire import pb
from ballotmesh.record.report import Report
from ballotmesh.roles.holder import approving
from ballotmesh.roles.holder.approving import Consent
from ballotmesh.roles.holder.kept_poll import KeptPoll
from ballotmesh.roles.holder.proposals import read_proposal
from ballotmesh.roles.holder.receiving import Receiver
from ballotmesh.roles.holder.wording import describe_audit, describe_results
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.files import locked
from ballotmesh.support.spelling import fold

END = "end"
_LISTEN_S = 0.05
_STATUS_S = 0.5
# With no more slots than this, spent keys cannot wait for the next approval.
_FEW_SLOTS = 1
_WAY_BACK = "Press Enter to see it again."
_UNPLUGGED = "Your board does not answer. Plug it in again: nothing is lost"


class Holder(Protocol):
    """The person at the computer."""

    def show(self, lines: Iterable[str]) -> None: ...

    def progress(self, task: str, done: int, total: int, /) -> None: ...

    def ask(self, question: str, consent: Consent | int) -> None:
        """Shows the question, and does not wait."""

    def typed(self, is_expected: Callable[[str], bool]) -> str | None:
        """A line, if one is ready. Does not wait. When there can be no more, it is END."""


class Evening(NamedTuple):
    board: LastStatus
    # Poll numbers, with 0 for a lone election.
    approved: list[int]
    destroyed: list[int]
    records: dict[int, Path]
    # What failed its audit or was refused.
    problems: list[str]


class _NotAgreedError(Exception):
    """`typed` is None if the question lapsed."""

    def __init__(self, typed: str | None, consent: Consent | int) -> None:
        self.typed, self.consent = typed, consent


def attend(
    board: Board, folder: Path, holder: Holder, expect: str | None = None, jobs: int | None = None
) -> Evening:
    """Returns when the holder ends it, or no poll is left. `expect` is the panel's fingerprint."""
    seen = board.status()
    if not seen.is_guardian:
        raise BallotmeshError("this board is no guardian. Run `ballotmesh enroll --guardian NAME`.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with locked(folder / ".lock", f"{folder} is in use by another holder. Name another folder."):
        return _Attendance(board, folder, holder, expect, jobs, seen).run()


class _Attendance:
    def __init__(
        self,
        board: Board,
        folder: Path,
        holder: Holder,
        expect: str | None,
        jobs: int | None,
        seen: LastStatus,
    ) -> None:
        self._board, self._folder, self._holder = board, folder, holder
        self._expect, self._jobs = expect, jobs
        self._evening = Evening(seen, [], [], {}, [])
        self._receiver = board.mesh.relay = Receiver()
        self._terms_path = folder / "terms.json"
        self._terms_read = b""
        self._is_trusting = False
        self._most_polls = 0
        self._kept: dict[bytes, KeptPoll] = {}
        self._said: set[str] = set()
        self._kept_by_choice: set[bytes] = set()
        self._turn_to = 0
        self._is_ending = False

    def run(self) -> Evening:
        self._board.while_silent = self._await_board
        while not self._is_over():
            self._listen()
            if not (self._take_terms() or self._take_record() or self._take_box()):
                self._rest()
        self._offer_to_destroy(self._spent(), self._abandoned())
        return self._evening._replace(board=self._seen)

    # ---- What is known

    @property
    def _seen(self) -> LastStatus:
        return self._board.mesh.statuses[USB_BOARD]

    def _polls(self) -> Iterator[tuple[pb.HeldPoll, KeptPoll, pb.PollParcels]]:
        """Each live key of the board, with its files here and what the tallier offers for it."""
        for poll in self._seen.live_polls:
            if poll.key_fingerprint not in self._kept:
                self._kept[poll.key_fingerprint] = KeptPoll.of(poll, self._folder)
            yield poll, self._kept[poll.key_fingerprint], self._offered(poll)

    def _offered(self, poll: pb.HeldPoll) -> pb.PollParcels:
        entries = self._receiver.catalogue.polls if self._is_trusting else ()
        return next((entry for entry in entries if entry.poll == poll.number), pb.PollParcels())

    def _needs_no_answer(self, kept: KeptPoll, offered: pb.PollParcels) -> bool:
        """A record that failed shows no count."""
        is_counted = bool(offered.additions.size) and kept.joined != _both(offered)
        return kept.has_record or is_counted or offered.abandoned

    def _spent(self) -> list[pb.HeldPoll]:
        """Keys that can serve no count: a verified record is kept, or they never went live."""
        counted = [poll for poll, kept, _ in self._polls() if kept.has_record]
        stillborn = [poll for poll in self._seen.status.polls if poll.stage == pb.STAGE_ABANDONED]
        return sorted(counted + stillborn, key=lambda poll: poll.number)

    def _abandoned(self) -> list[pb.HeldPoll]:
        spent = self._spent()
        polls = (poll for poll in self._seen.status.polls if poll not in spent)
        return [poll for poll in polls if self._offered(poll).abandoned]

    def _is_over(self) -> bool:
        if self._is_ending:
            return not (self._receiver.hears_officer and self._awaits_record())
        status = self._seen.status
        is_last = not self._seen.panel_digest or 0 < self._most_polls <= status.last_poll
        return is_last and 0 < len(status.polls) == len(self._spent() + self._abandoned())

    def _awaits_record(self) -> bool:
        return any(
            fits_the_mesh(offered.box) and fits_the_mesh(offered.additions)
            for _, kept, offered in self._polls()
            if not kept.has_record and kept.joined != _both(offered)
        )

    # ---- Listening

    def _listen(self) -> None:
        receiver, mesh = self._receiver, self._board.mesh
        polls = [entry for entry in self._polls() if not entry[1].has_record]
        receiver.polls = [poll.number for poll in self._seen.status.polls]
        receiver.settled = [
            poll.number
            for poll, kept, offered in self._polls()
            if kept.has_record or self._has_both(kept, offered)
        ]
        # The room waits for a box that has no count yet.
        polls.sort(key=lambda entry: bool(entry[2].additions.size))
        wanted = [(self._terms_path, receiver.catalogue.terms)]
        for _, kept, offered in polls:
            wanted += (kept.box, offered.box), (kept.additions, offered.additions)
        receiver.want(wanted)
        mesh.poll([USB_BOARD], _STATUS_S)
        for _ in mesh.listen(_LISTEN_S):
            pass
        if not receiver.store():
            self._say_once("A file was altered on its way through the mesh. Fetching it again.")

    def _has_both(self, kept: KeptPoll, offered: pb.PollParcels) -> bool:
        has = self._receiver.has
        return has(kept.box, offered.box) and has(kept.additions, offered.additions)

    def _rest(self) -> None:
        if download := self._receiver.download:
            name = download.path.relative_to(self._folder)
            self._holder.progress(
                f"Receiving {name}", download.received_bytes, download.parcel.size
            )
        else:
            self._holder.progress(self._what_is_awaited(), 0, 0)
        if self._is_ending:
            return
        if self._seen.panel_digest and self._seen.status.free_slots <= _FEW_SLOTS:
            self._make_room()
        held = {str(poll.number) for poll in self._seen.live_polls}
        typed = self._holder.typed(lambda line: fold(line) in (END, "") or line.strip() in held)
        if typed is not None:
            self._is_ending = fold(typed) == END
            self._bring_back(typed)

    def _what_is_awaited(self) -> str:
        if not self._board.mesh.link.connected:
            return _UNPLUGGED
        if fault := fault_of(self._seen):
            return f"Your board {fault}".rstrip(".")
        if not self._receiver.hears_officer:
            return "Waiting for the officer's computer"
        if not self._is_trusting:
            return "Waiting for the panel that your board serves"
        return f'Waiting for a poll to close. Type "{END}" when the meeting is over'

    def _await_board(self) -> None:
        """An answer that was given is carried out when the board is back."""
        self._holder.progress(_UNPLUGGED, 0, 0)
        if self._is_ending or self._holder.typed(lambda line: fold(line) == END):
            self._is_ending = True
            raise BallotmeshError("your board does not answer. Plug it in, and run this again.")

    # ---- Asking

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
            raise _NotAgreedError(typed.strip(), consent)

    def _say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            self._holder.show([line])

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        """One bad file or refusal does not end the evening."""
        try:
            yield
        except BallotmeshError as error:
            if self._is_ending and not self._board.mesh.link.connected:
                raise
            self._evening.problems.append(str(error))
            self._holder.show(["", *f"STOP: {error}".splitlines()])

    # ---- The steps. Each says whether it did anything.

    def _take_terms(self) -> bool:
        parcel = self._receiver.catalogue.terms
        if parcel.size and not fits_the_mesh(parcel):
            self._say_once(_too_large("The charter", "charter.json"))
        if parcel.sha256 == self._terms_read or not self._receiver.has(self._terms_path, parcel):
            return False
        self._terms_read = parcel.sha256
        with self._carrying_on():
            proposal = read_proposal(self._terms_path, self._expect)
            if proposal.digest != (self._seen.panel_digest or self._seen.charter_digest):
                self._holder.show(["", *proposal.describe(), ""])
                try:
                    proposal.approve(self._board, self._ask)
                except _NotAgreedError as refusal:
                    self._note_refusal(refusal)
                    return True
                self._holder.show(["Approved. Leave your board plugged in, and this running."])
            else:
                self._say_once(f"Your board {holding(self._seen)}. Attending {proposal.title}.")
            self._receiver.trust(proposal.tallier_key)
            self._is_trusting, self._most_polls = True, proposal.most_polls
        return True

    def _take_record(self) -> bool:
        for poll, kept, offered in self._polls():
            is_stored = not kept.has_tried_stored_record and kept.record.exists()
            is_new = kept.joined != _both(offered) and self._has_both(kept, offered)
            kept.has_tried_stored_record = True
            if kept.has_record or not (is_stored or is_new):
                continue
            with self._carrying_on():
                status = self._board.status(poll.charter_digest).status
                progress = self._one_task(f"Verifying the record of {name_polls([poll])}")
                if is_stored:
                    report = kept.verify_record(kept.record, status, progress, self._jobs)
                else:
                    kept.joined = _both(offered)
                    report = kept.keep_record(status, progress, self._jobs)
                self._note_record(poll, kept, report)
            return True
        return False

    def _note_record(self, poll: pb.HeldPoll, kept: KeptPoll, report: Report) -> None:
        kept.has_record, kept.audit = True, None
        self._evening.records[poll.number] = kept.record
        heading = f"The record of {name_polls([poll])} is verified, and kept in {kept.record}:"
        self._holder.show(["", heading, *describe_results(report.outcomes), ""])

    def _take_box(self) -> bool:
        polls = sorted(self._polls(), key=lambda entry: entry[0].number != self._turn_to)
        for poll, kept, offered in polls:
            if offered.box.size and not fits_the_mesh(offered.box):
                what = f"The ballot box of {name_polls([poll])}"
                self._say_once(_too_large(what, kept.box.name))
            if self._is_ending or self._needs_no_answer(kept, offered):
                continue
            if not self._receiver.has(kept.box, offered.box):
                continue
            if kept.audited != offered.box.sha256:
                with self._carrying_on():
                    progress = self._one_task(f"Auditing the ballot box of {name_polls([poll])}")
                    kept.audit_box(offered.box, progress, self._jobs)
                return True
            if kept.awaits_answer:
                kept.awaits_answer = False
                with self._carrying_on():
                    self._approve(poll, kept)
                return True
        return False

    def _approve(self, poll: pb.HeldPoll, kept: KeptPoll) -> None:
        audit, name, spent = kept.audit, name_polls([poll]), self._spent()
        assert audit is not None
        if self._board.status(poll.charter_digest).status.approved_digest == audit.request.digest:
            self._say_once(f"You have approved the count of {name}.")
            return

        # A box that is replaced meanwhile stays the question: the answer is about what was read.
        def has_lapsed() -> bool:
            return self._needs_no_answer(kept, self._offered(poll))

        ask = partial(self._ask, has_lapsed=has_lapsed)
        self._holder.show(["", *describe_audit(audit, approving.other_polls(self._board, audit))])
        try:
            approving.approve_count(self._board, audit, ask, spent)
        except _NotAgreedError as refusal:
            kept.awaits_answer = refusal.typed is None
            self._note_refusal(refusal)
            return
        self._evening.approved.append(poll.number)
        self._holder.show([f"You have approved the count of {name}."])
        self._note_destroyed(spent)

    def _note_refusal(self, refusal: _NotAgreedError) -> None:
        typed = refusal.typed
        if typed is None:
            self._holder.show(["", "That needs no answer now: the officer has gone on."])
        elif isinstance(refusal.consent, int) and typed.isdecimal():
            self._holder.show(
                [f"STOP: {approving.wrong_number(refusal.consent, typed)}", _WAY_BACK]
            )
            self._bring_back(typed)
        elif not self._is_ending:
            self._holder.show([f"Nothing was approved. {_WAY_BACK}"])

    def _bring_back(self, typed: str) -> None:
        """Enter brings back all that was left unanswered, and a number that poll."""
        number = typed.strip()
        if not number:
            self._terms_read = b""
            self._kept_by_choice.clear()
        for poll, kept, _ in self._polls():
            if number in ("", str(poll.number)):
                kept.awaits_answer = kept.audit is not None
                self._turn_to = poll.number if number else 0

    def _make_room(self) -> None:
        spent, abandoned = (
            [poll for poll in polls if poll.charter_digest not in self._kept_by_choice]
            for polls in (self._spent(), self._abandoned())
        )
        if spent or abandoned:
            self._holder.show(["", "Your board is running out of room for the keys of new polls."])
            self._kept_by_choice.update(poll.charter_digest for poll in spent + abandoned)
            self._offer_to_destroy(spent, abandoned)

    def _offer_to_destroy(
        self, spent: Sequence[pb.HeldPoll], abandoned: Sequence[pb.HeldPoll]
    ) -> None:
        for polls, consent, question in (
            (spent, Consent.DESTROY, "No count needs the {keys} any more."),
            (
                abandoned,
                Consent.ABANDON,
                "The officer has abandoned {polls}. Destroy the {keys} only if the meeting was "
                "told so: those ballots can then never be counted.",
            ),
        ):
            if polls:
                with suppress(_NotAgreedError), self._carrying_on():
                    self._ask(
                        question.format(polls=name_polls(polls), keys=keys_of(polls)), consent
                    )
                    self._board.destroy([poll.charter_digest for poll in polls])
                    self._note_destroyed(polls)

    def _note_destroyed(self, polls: Sequence[pb.HeldPoll]) -> None:
        if polls:
            self._evening.destroyed.extend(poll.number for poll in polls)
            self._holder.show([f"Your board has destroyed the {keys_of(polls)}."])

    def _one_task(self, task: str) -> Callable[[str, int, int], None]:
        return lambda _task, done, total: self._holder.progress(task, done, total)


def _both(offered: pb.PollParcels) -> bytes:
    return offered.box.sha256 + offered.additions.sha256


def _too_large(what: str, name: str) -> str:
    return (
        f"{what} is too large for the mesh. Get {name} from the officer, stop this, and run "
        f"`ballotmesh guardian {name}`."
    )
