"""Whole records made with known keys, honest or with a forger's ballots in them."""

import json
from contextlib import contextmanager
from functools import cache

from helpers.known_keys import known_keys
from helpers.manifest_documents import contest, town_document

from ballotmesh.model.manifest import PlainBallot
from ballotmesh.model.manifest.normalising import normalise
from ballotmesh.record.verifier import verify_record
from ballotmesh.record.writer import RecordWriter, finish_record
from ballotmesh.suites import BallotState, Device, encrypt_all
from ballotmesh.suites.registry import scheme_for

DEVICE = Device(7, 1, 2, "hall")


class KnownElection:
    def __init__(self, manifest, guardians=3, quorum=2, seed=0):
        self.manifest = manifest
        self.keys = known_keys(manifest, guardians, quorum, seed)
        self.scheme = scheme_for(manifest, self.keys.context)
        self.first_seed = self.scheme.first_code_seed(DEVICE)

    def encrypt(self, plain_ballots):
        """One chain of ballots."""
        return [ballot for ballot, _ in encrypt_all(self.scheme, plain_ballots, self.first_seed)]

    def write_box(self, folder, cast, challenged=(), withheld=()):
        with RecordWriter(folder, self.scheme) as writer:
            writer.add_device(DEVICE)
            for state, ballots in zip(BallotState, (cast, challenged, withheld), strict=True):
                for ballot in ballots:
                    writer.add_ballot(ballot.data, state)
            return writer.close_box()

    def write_record(self, folder, cast, challenged=(), withheld=(), present=None):
        facts = self.write_box(folder, cast, challenged, withheld)
        present = present or self.keys.context.guardians
        decryptions = [(target, self.keys.decrypt(target, present)) for target in facts.targets]
        finish_record(folder, self.scheme, decryptions)
        return facts


@contextmanager
def editing(path):
    document = json.loads(path.read_text())
    yield document
    path.write_text(json.dumps(document))


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


@cache
def town_election():
    """Three guardians with a quorum of two, and two styles of ballot."""
    return KnownElection(normalise(town_document(), "town"))


@cache
def motion_election():
    """The smallest there is: one contest with two choices, and so three ciphertexts a ballot."""
    document = town_document() | {"contests": [contest("motion", 0, ["yes", "no"])]}
    return KnownElection(normalise(document, "motion"))


def motion_votes(count, prefix="ballot"):
    marks = [{"motion": frozenset([choice])} for choice in ("yes", "no", "yes")]
    return [PlainBallot(f"{prefix}-{at}", "inland", marks[at % 3]) for at in range(count)]


def problems_in(record, **options):
    """The check and the place of each problem."""
    report = verify_record(record, **options)
    assert report.valid or not (report.totals or report.facts)
    return [(problem.check, problem.where) for problem in report.problems]
