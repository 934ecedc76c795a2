"""Gathers from the boards the signed entries by which a complaint is judged."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle

from ballotmesh.protocol import Charter
from ballotmesh.protocol.judge import Judge, Verdict
from ballotmesh.protocol.wire import SignedMessage
from ballotmesh.protocol.wire.entries import COMMIT, CONFIRM, ECHO, coefficient_positions, want
from ballotmesh.roles.officer.session import Session

_ASK_S = 0.2


def resolve_complaint(session: Session, complaint: SignedMessage) -> Verdict:
    """Returns at the first proof, or when the boards have nothing more to show."""
    charter = session.charter
    judge = Judge(charter, complaint)
    questions = {number: _questions(charter, judge, number) for number in charter.guardians}
    views = [session.view(number, "gives evidence on a complaint") for number in charter.guardians]
    session.note_progress()
    verdict = judge.verdict()
    while not verdict.proven and session.idle_s < session.watch.absent_after_s:
        session.watch.show(views)
        for witness, address in session.addresses.items():
            session.mesh.nudge(address, "want", _ASK_S, partial(next, questions[witness]))
        for witness, signed in session.listen():
            if judge.hear(witness, signed):
                session.note_progress()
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
