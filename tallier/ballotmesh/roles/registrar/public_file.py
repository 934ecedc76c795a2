"""What the registrar learns from the officer's file: a lone election's, or a meeting's panel."""

from dataclasses import dataclass
from pathlib import Path

from ballotmesh.model.manifest import Manifest, Style
from ballotmesh.protocol import Panel
from ballotmesh.protocol.return_codes.handover import Parties
from ballotmesh.protocol.roll.scope import RollScope
from ballotmesh.roles.officer.exports import read_public_file
from ballotmesh.roles.officer.file_names import PANEL_NAME, PUBLIC_NAME
from ballotmesh.roles.officer.meeting.panel_file import is_panel_file, read_panel_file
from ballotmesh.support.errors import InputError
from ballotmesh.support.fingerprints import fingerprint_matches, fingerprint_text


@dataclass(frozen=True)
class PublicFile:
    title: str
    scope: RollScope
    fewest_ballots: int
    # Those that the ballot or the agenda names.
    groups: tuple[str, ...]
    # None for a lone election.
    panel: Panel | None = None
    # None unless the charter has return codes.
    code_parties: Parties | None = None
    agenda_languages: tuple[str, ...] = ()

    @property
    def manifest(self) -> Manifest | None:
        return self.scope.manifest

    @property
    def languages(self) -> tuple[str, ...]:
        """The ballot's or the agenda's, the main one first."""
        return self.manifest.languages if self.manifest else self.agenda_languages

    @property
    def name(self) -> str:
        """Of the registrar's copy."""
        return PANEL_NAME if self.panel else PUBLIC_NAME

    def style_with_codes(self, group: str) -> Style | None:
        """That group's ballot, if it has any return codes."""
        style = self.manifest.style_for_group(group) if self.manifest else None
        return style if self.code_parties and style and style.summed_contests else None

    def require_fingerprint(self, expected: str | None, source: Path) -> None:
        if expected is not None and not fingerprint_matches(expected, self.scope.pinned):
            what = "panel, whose fingerprint" if self.panel else "election, whose key"
            raise InputError(f"is another {what} is {fingerprint_text(self.scope.pinned)}", source)


def read_for_registrar(path: Path) -> PublicFile:
    if is_panel_file(path):
        panel, groups, languages = read_panel_file(path)
        scope, fewest = RollScope.of_panel(panel), panel.terms.fewest_ballots
        return PublicFile(panel.title, scope, fewest, tuple(groups), panel, None, tuple(languages))
    manifest, certificate = read_public_file(path)
    if certificate.panel:
        cause = f"is of one poll. A meeting has one roll for all: give its {PANEL_NAME}."
        raise InputError(cause, path)
    scope = RollScope.of_poll(certificate, manifest)
    terms = certificate.charter.terms
    parties = Parties.of(certificate) if terms.return_codes else None
    return PublicFile(manifest.title, scope, terms.fewest_ballots, manifest.groups, None, parties)
