"""The compact record, as a `RecordFormat`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from operator import attrgetter

from ballotmesh.model.manifest import Manifest
from ballotmesh.suites import (
    BallotScheme,
    BallotState,
    BoxFacts,
    Context,
    EncryptedBallot,
    EncryptedTally,
    targets_to_decrypt,
)
from ballotmesh.suites.base.problems import CheckError, Problem, ballot_named, parsing
from ballotmesh.suites.base.reader import WEIGHTED, WIDE_BYTES, Reader, header, number_bytes, sized
from ballotmesh.suites.base.record_format import (
    Decryptions,
    File,
    Findings,
    Keys,
    OtherVerifier,
    RecordFormat,
    RecordIndex,
)
from ballotmesh.suites.base.record_source import RecordSource, read_file
from ballotmesh.suites.p256.ballots.scheme import P256Scheme
from ballotmesh.suites.p256.record.decryptions import (
    DecryptedFile,
    DecryptionChecker,
    decryptions_bytes,
    max_decryptions_bytes,
)
from ballotmesh.suites.p256.record.keys import KEYS, checked_context, keys_bytes
from ballotmesh.suites.p256.record.sums import SUMS, differences, read_sums, sums_bytes
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import _
from ballotmesh.support.limits import MAX_WEIGHT, MIB
from ballotmesh.support.runners import Runner
from ballotmesh.support.workers import batches

TALLY = "tally.bin"
BALLOTS = "ballots"
CHALLENGED = "challenged"
_BALLOTS_KIND = b"l"
# A file of ballots ends with the one that takes it past this.
_BALLOT_FILE_BYTES = 1 * MIB


class P256Format(RecordFormat):
    keys_name = guardians_name = KEYS
    tally_name = TALLY
    ballot_folders = (BALLOTS,)
    totals_names = (KEYS, SUMS, TALLY)

    def key_files(self, context: Context, manifest: Manifest) -> Iterator[File]:
        yield KEYS, keys_bytes(context, manifest)

    def ballot_files(self, ballots: Sequence[EncryptedBallot], earlier: int) -> Iterator[File]:
        has_weights = any(ballot.weight != 1 for ballot in ballots)
        start = header(_BALLOTS_KIND, WEIGHTED if has_weights else 1)
        entries = (
            (number_bytes(ballot.weight, WIDE_BYTES) if has_weights else b"") + sized(ballot.data)
            for ballot in ballots
        )
        for batch in batches(entries, len, _BALLOT_FILE_BYTES):
            yield _numbered(BALLOTS, earlier), start + b"".join(batch)
            earlier += len(batch)

    def sums_file(self, tally: EncryptedTally) -> File:
        return SUMS, sums_bytes(tally)

    def decryption_files(
        self, context: Context, tally: Decryptions, challenged: Iterable[Decryptions]
    ) -> Iterator[File]:
        for number, decryptions in enumerate(challenged):
            yield _numbered(CHALLENGED, number), decryptions_bytes(decryptions)
        yield TALLY, decryptions_bytes(tally)

    def require_verifiable(self, manifest: Manifest, guardians: int, quorum: int) -> None:
        """The limits on its files grow with the manifest and the guardians."""

    def check_parameters(self, source: RecordSource) -> None:
        """The curve is fixed, and each file states its own version."""

    def check_keys(
        self, source: RecordSource, manifest: Manifest, index: RecordIndex, problems: list[Problem]
    ) -> Keys:
        context = checked_context(read_file(source, KEYS), manifest)
        return Keys(P256Scheme(manifest, context), {str(n): n for n in context.guardians})

    def max_ballot_file_bytes(self, scheme: BallotScheme) -> int:
        return _BALLOT_FILE_BYTES + 2 * WIDE_BYTES + scheme.max_ballot_bytes

    def ballots_in(self, name: str, data: bytes) -> list[tuple[bytes, int]]:
        with parsing(name):
            reader, ballots = Reader(data, _BALLOTS_KIND, WEIGHTED), []
            while not reader.is_at_end:
                weight = reader.number(WIDE_BYTES) if reader.version == WEIGHTED else 1
                if not 1 <= weight <= MAX_WEIGHT:
                    raise InputError(f"a weight is from 1 to {MAX_WEIGHT:,}")
                ballots.append((reader.sized(), weight))
        return ballots

    def state_fault(self, name: str, state: BallotState | None) -> str | None:
        return "it is not cast, challenged or withheld" if state is None else None

    def sums_problems(self, source: RecordSource, tally: EncryptedTally) -> Iterator[Problem]:
        return differences(read_sums(source, tally.manifest), tally)

    def check_decryptions(
        self, source: RecordSource, keys: Keys, facts: BoxFacts, index: RecordIndex, runner: Runner
    ) -> Iterator[Findings]:
        context = keys.scheme.context
        index.list_folder(source, CHALLENGED)
        files = _decrypted_files(source, context, facts, index)
        work = batches(files, lambda file: len(file.data), _BALLOT_FILE_BYTES)
        return runner.map(DecryptionChecker(context), work)

    def other_verifiers(self, manifest: Manifest, present: Sequence[int]) -> list[OtherVerifier]:
        return [_verificatum()] if manifest.mixed_contests else []

    def stated_facts(self, source: RecordSource, scheme: BallotScheme) -> BoxFacts:
        tally = read_sums(source, scheme.manifest)
        targets = targets_to_decrypt(tally, ())
        return BoxFacts(b"", tally.cast, 0, (), tally.ballots_in_contest, tally.most_votes, targets)


def _numbered(folder: str, number: int) -> str:
    return f"{folder}/{number:09}.bin"


def _decrypted_files(
    source: RecordSource, context: Context, facts: BoxFacts, index: RecordIndex
) -> Iterator[DecryptedFile]:
    """In the order of their names, the files are those of the targets in theirs."""
    listed = [TALLY, *(name for name, _ in index.files(CHALLENGED))]
    owned = [list(targets) for _, targets in groupby(facts.targets, attrgetter("ballot_id"))]
    for name, targets in zip_longest(listed, owned or [[]]):
        if targets is None:
            raise CheckError("challenged-ballots", name, "it belongs to no challenged ballot")
        if name is None:
            detail = "it is challenged, but the record has too few decryptions"
            raise CheckError("challenged-ballots", ballot_named(str(targets[0].ballot_id)), detail)
        data = source.read(name, max_decryptions_bytes(context, len(targets)))
        yield DecryptedFile(name, data, targets)


def _verificatum() -> OtherVerifier:
    note = _(
        "Its vmnv checks the shuffles of rankings and written names, and nothing else. Add "
        "--export-shuffles shuffles when you verify, and then run:"
    )
    link = "https://www.verificatum.org"
    return OtherVerifier("Verificatum 3.1.0", link, note, "sh shuffles/check.sh")
