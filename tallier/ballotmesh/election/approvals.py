"""Gathers the holders' approvals of the count from their boards."""

from collections.abc import Collection
from functools import partial

from ballotmesh.election.folder import Election
from ballotmesh.election.watch import REMIND_S, GuardianView, Vigil
from ballotmesh.errors import BallotmeshError
from ballotmesh.protocol import Policy, Request
from ballotmesh.wire import Letter, pb
from ballotmesh.wire.digests import NO_DIGEST

_ASK_S = 0.5


class OtherRequestError(BallotmeshError):
    """Going on could lock some boards on one count and the rest on another, and so lose both."""


def stored_approvals(election: Election) -> dict[int, bytes]:
    return dict(election.database.rows("SELECT guardian, signature FROM approvals"))


class Canvass:
    def __init__(self, election: Election, vigil: Vigil, request: Request) -> None:
        self._election = election
        self._vigil = vigil
        self._request = request
        self._approvals = stored_approvals(election)

    def gather(self, without: Collection[int], despite_other_request: bool) -> dict[int, bytes]:
        """Returns once a quorum has approved, and each board has spoken or proved absent."""
        vigil, charter = self._vigil, self._vigil.charter
        topic = f"request {self._request.digest.hex()}"
        while True:
            for number, address in vigil.addresses.items():
                if number not in self._approvals:
                    interval_s = REMIND_S if self._waits_for_holder(number) else _ASK_S
                    vigil.mesh.nudge(address, topic, interval_s, partial(self._ask, number))
            vigil.mesh.poll(vigil.addresses.values(), _ASK_S)
            for _, letter in vigil.listen():
                self._take(letter)
            if not despite_other_request:
                self._require_one_request(without)
            unheard = [
                number
                for number in charter.guardians
                if not (number in without or vigil.sighting(number) or vigil.is_absent(number))
            ]
            views = [self._view(number) for number in charter.guardians]
            if len(self._approvals) >= charter.terms.quorum and not unheard:
                return self._approvals
            vigil.report(
                f"the count needs {charter.terms.quorum} approvals, and has {len(self._approvals)}",
                views,
            )

    def _waits_for_holder(self, number: int) -> bool:
        seen = self._vigil.sighting(number)
        if seen is None or seen.status.approved_digest == self._request.digest:
            return False
        return seen.status.wants_button or self._vigil.charter.terms.policy is not Policy.BUTTON

    def _ask(self, number: int) -> bytes:
        message = pb.Message(serial=self._vigil.mesh.serial, request=self._request.fields)
        return self._election.sign(message, self._vigil.charter, number)

    def _take(self, letter: Letter) -> None:
        number, signature = letter.message.sender, letter.message.approval.signature
        if (
            letter.kind == "approval"
            and number not in self._approvals
            and self._request.is_approved_by(number, signature)
        ):
            statement = "INSERT OR IGNORE INTO approvals VALUES (?, ?)"
            self._election.database.run(statement, number, signature)
            self._approvals[number] = signature
            self._vigil.refusals.pop(number, None)
            self._vigil.note_progress()

    def _require_one_request(self, without: Collection[int]) -> None:
        charter = self._vigil.charter
        others = [
            number
            for number in charter.guardians
            if number not in without
            and (seen := self._vigil.sighting(number))
            and seen.charter_digest == charter.digest
            and (
                seen.status.locked_digest
                if any(seen.status.locked_digest)
                else seen.status.approved_digest
            )
            not in (NO_DIGEST, self._request.digest)
        ]
        if others:
            raise OtherRequestError(
                f"another ballot box has been approved or counted on {charter.names(others)}. This "
                "folder may come from an old backup, and lack ballots: count from the newest one.\n"
                "If you are sure that this is the right box, count with --despite-other-request."
            )

    def _view(self, number: int) -> GuardianView:
        if number in self._approvals:
            return self._vigil.view(number, "has approved the count")
        advice = (
            "waits for its holder to press its button."
            if self._vigil.charter.terms.policy is Policy.BUTTON
            else "waits for its holder to run `ballotmesh guardian` on the ballot box."
        )
        trouble = self._vigil.board_trouble(number) or advice
        return self._vigil.view(number, "has not approved the count", trouble)
