"""Answers holders' computers, and floods each piece once for all of them."""

import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ballotmesh.boards import Mesh
from ballotmesh.boards.link import EVERYONE, FIRST_BOARD, Link
from ballotmesh.boards.link.ports import BAUD_RATE
from ballotmesh.protocol.parcels import (
    TAG_BYTES,
    WINDOW_PIECES,
    parse_relayed,
    piece_count,
    sign_catalogue,
)
from ballotmesh.protocol.wire import pb, seal
from ballotmesh.roles.officer.courier.shelf import Offered, Shelf
from ballotmesh.support import limits

# A piece is one datagram on every hop. The mesh, the transport and the envelopes take this much.
_WRAPPING_BYTES = 128
# Ten bits to a byte. A fifth of the line is left for the ceremony, the count and the statuses.
_BYTES_PER_S = 0.8 * BAUD_RATE / 10
# A board queues three pieces for its USB port, and drops the rest.
_LONGEST_BURST = 2
_REPEAT_CATALOGUE_S = 1.0
_GONE_AFTER_S = 3.0
_LINGER_S = 10.0
_LONGEST_LINGER_S = limits.MAX_RELAYED_BYTES / _BYTES_PER_S
# Anyone in the mesh can make up addresses and polls.
_MOST_HOLDERS = 2 * limits.MAX_GUARDIANS
_MOST_POLLS = 12
_LONGEST_NONCE_BYTES = 32


class Delivery(NamedTuple):
    poll: int | None
    # Completes "is receiving". Empty while the holder's computer wants nothing.
    what: str
    done_bytes: int
    total_bytes: int


@dataclass
class _Asker:
    fetch: pb.Fetch
    asked_at_s: float
    file: Offered | None = None
    # Bit i: it lacks piece i, and that has not been sent since it said so.
    wanted: int = 0
    awaits_record: bool = False
    told: bytes = b""
    told_at_s: float = 0.0

    def may_await_record(self, written_by_s: float) -> bool:
        has_open_polls = not set(self.fetch.polls) <= set(self.fetch.settled)
        return self.awaits_record or (has_open_polls and self.asked_at_s < written_by_s)


class Courier:
    """The Relay of the officer's Mesh. Any thread may call `deliveries`."""

    def __init__(self, folder: Path) -> None:
        self._shelf = Shelf(folder)
        # By the address of the holder's board. Replaced, never changed.
        self._askers: dict[int, _Asker] = {}
        self._next_piece = 0
        self._line_free_at_s = 0.0

    def deliveries(self) -> dict[int, Delivery]:
        """For each board whose holder is attending, by its address."""
        return {address: _delivery(asker) for address, asker in self._present().items()}

    def linger(self, mesh: Mesh) -> None:
        """Listens until the holders who attend have the records, or have stopped getting them."""
        started_s = moved_s = time.monotonic()
        seen: set[tuple[int, Delivery]] = set()
        while time.monotonic() < min(moved_s + _LINGER_S, started_s + _LONGEST_LINGER_S):
            # A holder's computer is silent while it audits.
            if not any(a.may_await_record(started_s) for a in self._present(_LINGER_S).values()):
                return
            for _ in mesh.listen(0.1):
                pass
            if not seen.issuperset(deliveries := self.deliveries().items()):
                seen.update(deliveries)
                moved_s = time.monotonic()

    def hear(self, link: Link, address: int, message: pb.Message) -> None:
        if address < FIRST_BOARD or not message.HasField("for_officer") or not link.mtu:
            return
        fetch = parse_relayed(pb.Fetch, message.for_officer.data)
        if fetch is None or len(fetch.nonce) > _LONGEST_NONCE_BYTES:
            return
        asker = self._askers.get(address) or _Asker(fetch, 0)
        asker.fetch, asker.asked_at_s = fetch, time.monotonic()
        others = [item for item in self._present(_LINGER_S).items() if item[0] != address]
        self._askers = dict([*others[1 - _MOST_HOLDERS :], (address, asker)])
        self._tell(link, address, asker)
        asker.file, asker.wanted = self._shelf.find(fetch.file), 0
        if asker.file:
            count = piece_count(len(asker.file.data), _piece_bytes(link))
            window = int.from_bytes(fetch.missing[: WINDOW_PIECES // 8], "little")
            asker.wanted = window << min(fetch.first, count) & (1 << count) - 1

    def speak(self, link: Link) -> float:
        while askers := [asker for asker in self._present().values() if asker.wanted]:
            now_s, piece_s = time.monotonic(), (link.mtu or 0) / _BYTES_PER_S
            if now_s < self._line_free_at_s:
                return self._line_free_at_s - now_s
            self._send_piece(link, askers)
            earliest_s = now_s - (_LONGEST_BURST - 1) * piece_s
            self._line_free_at_s = max(self._line_free_at_s, earliest_s) + piece_s
        return math.inf

    def _present(self, within_s: float = _GONE_AFTER_S) -> dict[int, _Asker]:
        since_s = time.monotonic() - within_s
        return {at: asker for at, asker in self._askers.items() if asker.asked_at_s > since_s}

    def _tell(self, link: Link, address: int, asker: _Asker) -> None:
        fetch = asker.fetch
        if (listed := self._shelf.catalogue(fetch.polls[:_MOST_POLLS])) is None:
            return
        catalogue, signer = listed
        catalogue.nonce, catalogue.piece_bytes = fetch.nonce, _piece_bytes(link)
        asker.awaits_record = any(
            entry.additions.sha256 and entry.poll not in fetch.settled for entry in catalogue.polls
        )
        news = catalogue.SerializeToString()
        is_due = asker.asked_at_s - asker.told_at_s >= _REPEAT_CATALOGUE_S
        if (news != asker.told or (is_due and link.unsettled(address) == 0)) and link.send(
            address, _envelope(sign_catalogue(catalogue, signer)), bulk=True
        ):
            asker.told, asker.told_at_s = news, asker.asked_at_s

    def _send_piece(self, link: Link, askers: list[_Asker]) -> None:
        """Goes round the pieces in order, so that no holder waits on another's losses."""

        def turn(asker: _Asker) -> tuple[bool, int]:
            ahead = asker.wanted >> self._next_piece << self._next_piece
            bits = ahead or asker.wanted
            return not ahead, (bits & -bits).bit_length() - 1

        first = min(askers, key=turn)
        file, index, size = first.file, turn(first)[1], _piece_bytes(link)
        assert file is not None
        data = file.data[index * size : (index + 1) * size]
        piece = pb.Piece(file=file.parcel.sha256[:TAG_BYTES], index=index, data=data)
        link.send(EVERYONE, _envelope(pb.ForHolder(piece=piece)))
        for asker in askers:
            if asker.file is file:
                asker.wanted &= ~(1 << index)
        self._next_piece = index + 1


def _piece_bytes(link: Link) -> int:
    return (link.mtu or 0) - _WRAPPING_BYTES


def _envelope(message: pb.ForHolder) -> bytes:
    return seal(pb.Message(for_holder=pb.Relayed(data=message.SerializeToString())))


def _delivery(asker: _Asker) -> Delivery:
    if (file := asker.file) is None:
        return Delivery(None, "", 0, 0)
    size = len(file.data)
    return Delivery(file.poll, file.what, min(asker.fetch.received_bytes, size), size)
