"""Where a booth keeps its ballots: in the election's own box, or in a file to be carried to it."""

import secrets
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ballotmesh.protocol import Certificate
from ballotmesh.protocol.booth_file import SUFFIX, BoothFileReader, BoothFileWriter, KeptBallot
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.exports import read_public_file
from ballotmesh.roles.officer.meeting import choose_poll
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.suites import BallotError, BallotScheme, BallotState, Device, EncryptedBallot
from ballotmesh.suites.registry import scheme_for
from ballotmesh.support.errors import InputError


@dataclass(frozen=True)
class Admission:
    """What the clerk enters about a voter. It goes to the store with each of their ballots."""

    style_id: str
    # Their number or name, where there is a roll.
    member: str = ""


@dataclass(frozen=True)
class Contents:
    cast: int
    challenged: int
    # After a power cut, this tells the clerk whether the voter in the booth had cast.
    last_cast: EncryptedBallot | None


class BallotStore(ABC):
    def __init__(self, scheme: BallotScheme, certificate: Certificate, booth_name: str) -> None:
        self.scheme = scheme
        self.certificate = certificate
        self.booth_name = booth_name

    @abstractmethod
    def require_open(self) -> None:
        """Raises BallotmeshError if it is known that no ballot would be taken."""

    @abstractmethod
    def keep(
        self,
        device: Device,
        ballot: EncryptedBallot,
        state: BallotState,
        nonce: bytes,
        admission: Admission,
    ) -> None:
        """Returns once the ballot would survive a power cut, or raises BallotmeshError."""

    @abstractmethod
    def contents(self) -> Contents:
        """What this booth has stored, in this run and earlier ones."""


class FolderStore(BallotStore):
    def __init__(self, election: Election, booth_name: str) -> None:
        super().__init__(election.scheme, election.certificate, booth_name)
        self._election, self._box = election, BallotBox(election)
        self._source = f"booth {booth_name}"

    def require_open(self) -> None:
        self._election.require("take ballots", Phase.VOTING)

    def keep(
        self,
        device: Device,
        ballot: EncryptedBallot,
        state: BallotState,
        nonce: bytes,
        admission: Admission,
    ) -> None:
        self._box.deposit_from(device, ballot, state, self._source, nonce)

    def contents(self) -> Contents:
        stored = self._election.store.box
        counts, last = stored.counts_from(self._source), stored.last_cast_from(self._source)
        cast = counts.pop(BallotState.CAST, 0)
        return Contents(cast, counts.total(), self.scheme.read(last) if last else None)


class FileStore(BallotStore):
    def __init__(
        self, path: Path, scheme: BallotScheme, certificate: Certificate, booth_name: str
    ) -> None:
        super().__init__(scheme, certificate, booth_name)
        self.path = path
        self._writer = BoothFileWriter(path, scheme, certificate.key_fingerprint)
        self._devices: set[Device] = set()
        self._counts: Counter[BallotState] = Counter()
        self._last_cast = b""
        for _, entry in self._reader():
            if isinstance(entry, KeptBallot):
                self._count(entry)

    def close(self) -> None:
        self._writer.close()

    def require_open(self) -> None:
        """A booth elsewhere cannot know. Its clerk closes it."""

    def keep(
        self,
        device: Device,
        ballot: EncryptedBallot,
        state: BallotState,
        nonce: bytes,
        admission: Admission,
    ) -> None:
        if device not in self._devices:
            self._writer.add_device(device)
            self._devices.add(device)
        kept = KeptBallot(ballot.data, state, nonce)
        self._writer.add_ballot(kept)
        self._count(kept)

    def contents(self) -> Contents:
        last = None
        # There may be none, and damage to it is for `cast` to report.
        with suppress(BallotError):
            last = self.scheme.read(self._last_cast)
        return Contents(self._counts[BallotState.CAST], self._counts[BallotState.CHALLENGED], last)

    def fingerprint(self) -> bytes:
        """Of the file as it is on the disk. `cast` shows the same for a true copy."""
        reader = self._reader()
        for _ in reader:
            pass
        return reader.fingerprint

    def _reader(self) -> BoothFileReader:
        return BoothFileReader(self.path, self.scheme, self.certificate.key_fingerprint)

    def _count(self, ballot: KeptBallot) -> None:
        self._counts[ballot.state] += 1
        if ballot.state is BallotState.CAST:
            self._last_cast = ballot.data


@contextmanager
def open_store(
    source: Path,
    booth_name: str,
    ballots: Path | None = None,
    expect: str | None = None,
    poll: int | None = None,
) -> Iterator[BallotStore]:
    """`source` is an election's folder, or its public file. `expect` is its key's fingerprint."""
    if source.is_dir():
        if ballots is not None:
            raise InputError("a booth on the election's folder puts ballots straight into its box")
        with choose_poll(source, poll, Phase.VOTING) as election:
            election.require("take ballots", Phase.VOTING)
            election.certificate.require_fingerprint(expect, source)
            yield FolderStore(election, booth_name)
        return
    manifest, certificate = read_public_file(source)
    certificate.require_fingerprint(expect, source)
    if poll not in (None, certificate.charter.poll):
        raise InputError(f"is not the file of poll {poll}", source)
    path = ballots or _usual_file(source.parent, certificate)
    scheme = scheme_for(manifest, certificate.context)
    with closing(FileStore(path, scheme, certificate, booth_name)) as store:
        yield store


def _usual_file(folder: Path, certificate: Certificate) -> Path:
    """The one from before, or a name that no other booth has: copying must overwrite nothing."""
    start = f"booth-{certificate.key_fingerprint[:2].hex()}"
    earlier = sorted(folder.glob(f"{start}-*{SUFFIX}"))
    if len(earlier) > 1:
        raise InputError("has the files of several booths; choose one with --ballots", folder)
    return earlier[0] if earlier else folder / f"{start}-{secrets.token_hex(4)}{SUFFIX}"
