"""Gathers from the boards the signed entries by which a complaint is judged."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle

from ballotmesh.election.watch import Vigil
from ballotmesh.protocol import Charter
from ballotmesh.protocol.judge import Judge, Verdict
from ballotmesh.wire import Letter
from ballotmesh.wire.entries import COMMIT, CONFIRM, ECHO, coefficient_positions, want

_ASK_S = 0.2


def hear_complaint(vigil: Vigil, complaint: Letter) -> Verdict:
    """Returns at the first proof, or when the boards have nothing more to show."""
    charter = vigil.charter
    judge = Judge(charter, complaint)
    questions = {number: _questions(charter, judge, number) for number in charter.guardians}
    views = [vigil.view(number, "gives evidence on a complaint") for number in charter.guardians]
    vigil.note_progress()
    verdict = judge.verdict()
    while not verdict.proven and vigil.idle_s < vigil.watch.absent_after_s:
        vigil.watch.show(views)
        for witness, address in vigil.addresses.items():
            vigil.mesh.nudge(address, "want", _ASK_S, partial(next, questions[witness]))
        for witness, letter in vigil.listen():
            if judge.hear(witness, letter):
                vigil.note_progress()
        verdict = judge.verdict()
    return verdict


def _questions(charter: Charter, judge: Judge, witness: int) -> Iterator[bytes]:
    """A board serves one Want at a time, and says nothing of what it lacks: so we ask in turn."""

    def positions(author: int) -> Iterable[int]:
        if (witness, author) == (judge.accuser, judge.accused):
            return range(CONFIRM)
        coefficients = charter.terms.quorum if author == judge.accuser else 1
        return COMMIT, *coefficient_positions(coefficients), ECHO, CONFIRM

    authors = sorted(charter.guardians, key=lambda a: a not in (judge.accused, judge.accuser))
    return cycle(want(charter.digest, author, positions(author)) for author in authors)
