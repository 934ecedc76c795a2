"""The screen for the room: a page in the folder, which a browser on any display keeps reloading."""

import threading
from dataclasses import replace
from pathlib import Path

import segno
from markupsafe import Markup

from ballotmesh.apps.console.meeting import wording
from ballotmesh.apps.console.widgets.results_chart import rows_of
from ballotmesh.counting import describe_outcome, describe_participation
from ballotmesh.counting.relabelling import relabelled
from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.describing import describe_rules
from ballotmesh.protocol.qr_codes import fingerprint_qr
from ballotmesh.roles.officer.count import reading
from ballotmesh.roles.officer.count.overview import overview_html
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.meeting.snapshot import UNDER_WAY, MeetingSnapshot, PollSnapshot
from ballotmesh.support.files import write_durably
from ballotmesh.support.language import speaking
from ballotmesh.support.templates import load_template

PROJECTOR_NAME = "projector.html"
# With more candidates than this, the stages could not be read from across a room.
_MOST_RANKED = 14
_SHOWN = (*UNDER_WAY, Phase.COUNTED, Phase.ABANDONED)


def _picture(code: segno.QRCode) -> Markup:
    return Markup(code.svg_inline(omitsize=True, light="#fff"))


def _manifests(meeting: MeetingSnapshot) -> list[Manifest]:
    return [item.manifest for item in meeting.items]


def languages_of(meeting: MeetingSnapshot) -> list[str]:
    return reading.reading_languages(_manifests(meeting))


def _to_read(poll: PollSnapshot, tag: str) -> PollSnapshot:
    manifest = reading.manifest_to_read(poll.manifest, tag)
    return replace(
        poll,
        manifest=manifest,
        turnout=tuple(map(relabelled, poll.turnout, manifest.contests)),
        results=poll.results and reading.results_to_read(poll.results, tag),
    )


class Projector:
    """It shows the poll to which something last happened, and lists the others that are under way.

    An item that has not been put is the officer's own, and is never shown.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / PROJECTOR_NAME
        self.poll = 0
        # Empty for the ballots' main language.
        self.language = ""
        self._stood: dict[int, tuple[Phase, bool]] = {}
        self._page = ""
        self._writing = threading.Lock()
        self._template = load_template(
            Path(__file__).with_name("projector.html.j2"),
            wording=wording,
            rows_of=rows_of,
            overview_html=overview_html,
            most_ranked=_MOST_RANKED,
            describe_rules=describe_rules,
            describe_outcome=describe_outcome,
            describe_participation=describe_participation,
        )

    def show(self, meeting: MeetingSnapshot, address: str) -> None:
        """`address` is empty while the voting page is not served."""
        with self._writing:
            poll = self._follow(meeting)
            main = languages_of(meeting)[0]
            tag = self.language or main
            with speaking(tag, main):
                page = self._render(meeting, poll, address if meeting.roll else "", tag)
            if page != self._page:
                write_durably(self.path, page.encode())
                self._page = page

    def _render(
        self, meeting: MeetingSnapshot, poll: PollSnapshot | None, address: str, tag: str
    ) -> str:
        others = [other for other in meeting.polls_in(*UNDER_WAY) if other is not poll]
        return self._template.render(
            meeting=meeting,
            title=reading.title_to_read(meeting.title, _manifests(meeting), tag),
            poll=poll and _to_read(poll, tag),
            subject=poll and reading.subject_to_read(poll.manifest, tag),
            others=[(other, reading.subject_to_read(other.manifest, tag)) for other in others],
            address=address,
            address_picture=_picture(segno.make_qr(address)) if address else "",
            panel_picture=_picture(fingerprint_qr(meeting.panel.digest)) if meeting.panel else "",
        )

    def _follow(self, meeting: MeetingSnapshot) -> PollSnapshot | None:
        polls = {poll.number: poll for poll in meeting.polls_in(*_SHOWN)}
        stands = {number: (poll.phase, poll.is_closing) for number, poll in polls.items()}
        changed = [number for number in stands if stands[number] != self._stood.get(number)]
        if not self._stood:
            changed.sort(key=lambda number: polls[number].phase in UNDER_WAY)
        self._stood, self.poll = stands, changed[-1] if changed else self.poll
        return polls.get(self.poll)
