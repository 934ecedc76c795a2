"""Releases a column of a member's card: once, and for the ballot that the box holds under it."""

import math
import time
from collections.abc import Sequence
from enum import StrEnum

from ballotmesh.protocol.return_codes import COLUMNS, Codebook, Transfer, seal_codes
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.roles.officer.election import Election
from ballotmesh.store.return_codes import Release
from ballotmesh.support.language import N_


class NoCodes(StrEnum):
    NO_COLUMN = "no-column"
    NO_SECRET = "no-secret"
    RESTORED = "restored"
    COLUMN_SPENT = "column-spent"

    @property
    def message(self) -> str:
        return _MESSAGES[self]


_MESSAGES = {
    NoCodes.NO_COLUMN: N_(
        "Your card has codes only for your first 3 ballots, and for no vote that has been "
        "with a proxy."
    ),
    NoCodes.NO_SECRET: N_("The ballot box has not yet been given the codes of your card."),
    NoCodes.RESTORED: N_(
        "The ballot box was restored from a copy, and cannot be sure that the codes of your card "
        "are unused."
    ),
    NoCodes.COLUMN_SPENT: N_(
        "This column of your card was used for a ballot that the ballot box has since lost."
    ),
}


class Releaser:
    """Any thread may use it."""

    def __init__(self, election: Election) -> None:
        self._scheme, self._tables = election.scheme, election.store
        self._store, self._codebook = election.store.return_codes, Codebook(election.manifest)

    def why_none(self, credential: bytes, counter: int, grant: int = 0) -> NoCodes | None:
        """Of a ballot that is yet to be cast, so that the member is told beforehand."""
        secret = self._secret_for(
            Claim(credential, counter, b"", grant=grant), self._vouched_from()
        )
        if isinstance(secret, NoCodes):
            return secret
        return NoCodes.COLUMN_SPENT if self._store.release_of(credential, counter) else None

    def release(self, ballot_codes: Sequence[bytes]) -> list[Transfer | NoCodes]:
        """Returns once each column is marked as spent on the disk. A repeat costs a look-up.

        Whose ballot it is, and which of theirs, is read from the box and not from any request.
        """
        answers: dict[bytes, Transfer | NoCodes] = {}
        claims, asked, vouched_from = [], [], self._vouched_from()
        for code in set(ballot_codes):
            # A challenged ballot has no claim.
            if (claim := self._tables.roll.claim(code)) is None or claim.grant:
                answers[code] = NoCodes.NO_COLUMN
            elif release := self._store.release_of(claim.credential, claim.counter):
                answers[code] = _answer_for(claim, release)
            elif isinstance(secret := self._secret_for(claim, vouched_from), NoCodes):
                answers[code] = secret
            else:
                ballot = self._scheme.read(self._tables.box.data_of(code))
                style = self._scheme.manifest.styles[ballot.style_id]
                claims.append(claim)
                asked.append((ballot, self._codebook.column(secret, style, claim.counter)))
        if claims:
            made = zip(claims, seal_codes(self._scheme, asked), strict=True)
            standing = self._store.add_releases(
                (claim.credential, claim.counter, Release(claim.ballot_code, transfer))
                for claim, transfer in made
            )
            for claim, release in zip(claims, standing, strict=True):
                answers[claim.ballot_code] = _answer_for(claim, release)
        return [answers[code] for code in ballot_codes]

    def _vouched_from(self) -> float:
        """This store knows every use of a secret that was drawn after that time."""
        return self._store.lost_at() if self._store.is_original() else math.inf

    def _secret_for(self, claim: Claim, vouched_from: float) -> bytes | NoCodes:
        # A vote that was lent or returned has counters of its own, which start again at 1.
        if claim.grant or claim.counter > COLUMNS:
            return NoCodes.NO_COLUMN
        secret = self._store.secret_of(claim.credential)
        # One that was used before its date would seem to be newer than a loss that came between.
        if secret is None or secret.drawn_at > time.time():
            return NoCodes.NO_SECRET
        return secret.value if secret.drawn_at > vouched_from else NoCodes.RESTORED


def _answer_for(claim: Claim, release: Release) -> Transfer | NoCodes:
    return release.transfer if release.ballot_code == claim.ballot_code else NoCodes.COLUMN_SPENT
