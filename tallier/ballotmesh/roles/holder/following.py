"""What a holder's board, the tallier's catalogue and the files that are here say of each poll."""

from pathlib import Path
from typing import NamedTuple

from ballotmesh.boards import LastStatus, Mesh
from ballotmesh.boards.link import USB_BOARD
from ballotmesh.protocol.parcels import fits_the_mesh
from ballotmesh.protocol.wire import pb
from ballotmesh.roles.holder.kept_poll import KeptPoll
from ballotmesh.roles.holder.receiving import Receiver

_LISTEN_S = 0.05
_STATUS_S = 0.5


class Poll(NamedTuple):
    """One whose key is live on the board."""

    held: pb.HeldPoll
    kept: KeptPoll
    offered: pb.PollParcels

    @property
    def record_on_offer(self) -> bytes:
        return self.offered.box.sha256 + self.offered.additions.sha256

    @property
    def has_untried_record(self) -> bool:
        is_offered = bool(self.offered.additions.size)
        return is_offered and not self.kept.has_record and self.kept.joined != self.record_on_offer

    @property
    def needs_no_answer(self) -> bool:
        """A record that was tried and failed shows no count."""
        return self.kept.has_record or self.has_untried_record or self.offered.abandoned


class Following:
    """The board must have given its status once."""

    def __init__(self, mesh: Mesh, folder: Path) -> None:
        self.receiver = mesh.relay = Receiver()
        self.terms_path = folder / "terms.json"
        self._mesh, self._folder = mesh, folder
        self._kept: dict[bytes, KeptPoll] = {}

    @property
    def seen(self) -> LastStatus:
        return self._mesh.statuses[USB_BOARD]

    def listen(self) -> bool:
        """Briefly. False if a file has turned out to be altered, and is being fetched again."""
        receiver, polls = self.receiver, self.polls()
        # First, so that the tallier hears of it before the file is audited.
        is_intact = receiver.store()
        receiver.polls = [held.number for held in self.seen.status.polls]
        receiver.settled = [p.held.number for p in polls if p.kept.has_record or self.has_both(p)]
        wanted = [(self.terms_path, receiver.catalogue.terms)]
        # The room waits for a box that has no count yet.
        for _, kept, offered in sorted(polls, key=lambda poll: bool(poll.offered.additions.size)):
            if not kept.has_record:
                wanted += (kept.box, offered.box), (kept.additions, offered.additions)
        receiver.want(wanted)
        self._mesh.poll([USB_BOARD], _STATUS_S)
        for _ in self._mesh.listen(_LISTEN_S):
            pass
        return is_intact

    def polls(self) -> list[Poll]:
        return [self.poll(held) for held in self.seen.live_polls]

    def poll(self, held: pb.HeldPoll) -> Poll:
        if held.key_fingerprint not in self._kept:
            self._kept[held.key_fingerprint] = KeptPoll.of(held, self._folder)
        return Poll(held, self._kept[held.key_fingerprint], self._offered(held))

    def has_box(self, poll: Poll) -> bool:
        return self.receiver.has(poll.kept.box, poll.offered.box)

    def has_both(self, poll: Poll) -> bool:
        return self.has_box(poll) and self.receiver.has(poll.kept.additions, poll.offered.additions)

    def awaits_record(self) -> bool:
        return self.receiver.hears_officer and any(
            fits_the_mesh(poll.offered.box) and fits_the_mesh(poll.offered.additions)
            for poll in self.polls()
            if poll.has_untried_record
        )

    def spent(self) -> list[pb.HeldPoll]:
        """Keys that can serve no count: a verified record is kept, or they never went live."""
        counted = [poll.held for poll in self.polls() if poll.kept.has_record]
        polls = self.seen.status.polls
        return [held for held in polls if held in counted or held.stage == pb.STAGE_ABANDONED]

    def abandoned(self) -> list[pb.HeldPoll]:
        """Only on the tallier's word."""
        spent, polls = self.spent(), self.seen.status.polls
        return [held for held in polls if held not in spent and self._offered(held).abandoned]

    def _offered(self, held: pb.HeldPoll) -> pb.PollParcels:
        entries = self.receiver.catalogue.polls if self.receiver.is_trusting else ()
        return next((entry for entry in entries if entry.poll == held.number), pb.PollParcels())
