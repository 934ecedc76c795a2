"""What every letter, card and e-mail of one mailing has in common."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.dates import show_day
from ballotmesh.roles.officer.election import subject_of
from ballotmesh.roles.registrar.languages import ballot_language, fallbacks
from ballotmesh.roles.registrar.members import Member
from ballotmesh.roles.registrar.public_file import PublicFile
from ballotmesh.support.fingerprints import SHOWN_BYTES


class Phrase(NamedTuple):
    """One of the officer's texts."""

    text: str
    # The one that it is really in. Empty if nobody has said.
    language: str = ""


@dataclass(frozen=True)
class Stationery:
    public: PublicFile
    url: str
    contact: str
    is_replacement: bool = False
    # For members with none of their own. Without it, the ballot's main one.
    language: str = ""
    written: datetime = field(default_factory=lambda: datetime.now().astimezone())

    @property
    def key_fingerprint(self) -> bytes:
        return self.public.scope.pinned

    @property
    def date(self) -> str:
        """Two replacements can be written on one day."""
        time = f", {self.written:%H:%M}" if self.is_replacement else ""
        return f"{show_day(self.written)}{time}"

    @property
    def fallbacks(self) -> tuple[str, ...]:
        return fallbacks(self.language, self.public.languages)

    def languages_of(self, member: Member) -> tuple[str, ...]:
        """Our words and the ballot's texts are each in the first of these that has them."""
        return (member.language, *self.fallbacks) if member.language else self.fallbacks

    def translated(self, ballot: Manifest, member: Member) -> Manifest:
        return ballot.in_language(ballot_language(self.languages_of(member), ballot.languages))

    def title_for(self, member: Member) -> Phrase:
        """A meeting has only the one that its holders approved."""
        if self.public.manifest is None:
            return Phrase(self.public.title)
        ballot = self.translated(self.public.manifest, member)
        return Phrase(ballot.title, ballot.language_of("title"))

    def subject_for(self, member: Member, poll: Manifest) -> str:
        return subject_of(self.translated(poll, member))

    def link(self, code: str) -> str:
        """A browser sends nothing after the "#" to any server."""
        return f"{self.url}#code={code}&key={self.key_fingerprint[:SHOWN_BYTES].hex()}"


def weight_of(text: str) -> Decimal | None:
    """From `weight_text`. Its "1,500" would be one and a half to a reader of German."""
    return Decimal(text.replace(",", "")) if text else None
