"""The public site: plain files that work from a folder or from any web host."""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path

import jinja2
from babel.units import format_unit

from ballotmesh.apps.site import checking
from ballotmesh.apps.site.lookup import write_lookup
from ballotmesh.counting import (
    describe_participation,
    describe_verdict,
    shown_standings,
    weight_text,
)
from ballotmesh.counting.tables import mark_word, stage_tables
from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.describing import describe_rule
from ballotmesh.protocol.charter import withstands
from ballotmesh.protocol.roll.wording import roll_particulars
from ballotmesh.protocol.succession_wording import succession_lines
from ballotmesh.protocol.tracking import tracking_digits, tracking_words
from ballotmesh.record.report import Report
from ballotmesh.record.totals_only import unchecked
from ballotmesh.roles.officer.count import reading
from ballotmesh.roles.officer.count.fates import Fate, OpenedBallot, fates, opened_ballots
from ballotmesh.roles.officer.count.overview import overview_html
from ballotmesh.roles.officer.count.proceedings import Poll, Proceedings, heading_of
from ballotmesh.roles.officer.count.results import Results
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.file_names import RECORD_NAME, poll_directory
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.support.language import _, current, speaking
from ballotmesh.support.language_tags import ENGLISH, best_match, name_of
from ballotmesh.support.quoting import quoted
from ballotmesh.support.templates import load_template

INDEX_NAME = "index.html"
CSV_NAME = "results.csv"
_PAGES = ("index", "track", "challenged", "guardians", "verify")


@dataclass(frozen=True)
class RecordPaths:
    """Within the site."""

    folder: str
    zip: str


def record_paths(election: Election) -> RecordPaths:
    """A poll's zip bears its number, so that downloads can be told apart."""
    if election.is_lone:
        return RecordPaths(RECORD_NAME, f"{RECORD_NAME}.zip")
    record = f"{poll_directory(election.number)}/{RECORD_NAME}"
    return RecordPaths(record, f"{record}-{election.number}.zip")


def blt_path(election: Election, place: int) -> str:
    """Of the contest at that place on the ballot, from 1."""
    if election.is_lone:
        return f"contest-{place}.blt"
    return f"{poll_directory(election.number)}/poll-{election.number}-contest-{place}.blt"


@dataclass(frozen=True)
class _Counted:
    election: Election
    results: Results
    report: Report
    opened: list[OpenedBallot]
    zip_path: str
    zip_bytes: int

    def guardian_of(self, member: int) -> int | None:
        """The poll's own number for that member of the panel, if it was one of its guardians."""
        if self.election.is_lone:
            return member
        members = self.election.charter.panel_numbers
        return members.index(member) + 1 if member in members else None


@dataclass(frozen=True)
class _ShownPoll:
    """A poll in the language of one edition."""

    number: int
    is_pending: bool
    standing: str
    subject: str
    heading: str
    manifest: Manifest | None
    results: Results | None


def _shown(poll: Poll, tag: str) -> _ShownPoll:
    manifest = poll.manifest and reading.manifest_to_read(poll.manifest, tag)
    return _ShownPoll(
        poll.number,
        poll.is_pending,
        poll.standing,
        reading.subject_to_read(poll.manifest, tag) if poll.manifest else poll.subject,
        heading_of(manifest) if manifest else poll.heading,
        manifest,
        poll.results and reading.results_to_read(poll.results, tag),
    )


def _address(page: str, tag: str) -> str:
    """Without a tag, it is in the ballot's main language, and follows the browser's."""
    return f"{page}-{tag}.html" if tag else f"{page}.html"


def write_site(
    site: Path,
    proceedings: Proceedings,
    reports: Mapping[int, Report],
    totals_only: bool,
    verifier_address: str,
) -> None:
    """`reports` are the verifier's on each counted poll's whole record. Their zips are there."""
    counted = {}
    for election, results in proceedings.counted:
        opened, zip_path = list(opened_ballots(election)), record_paths(election).zip
        report, zip_bytes = reports[election.number], (site / zip_path).stat().st_size
        counted[election.number] = _Counted(election, results, report, opened, zip_path, zip_bytes)
    manifests = [poll.manifest for poll in proceedings.polls if poll.manifest]
    tags = reading.reading_languages(manifests)
    for chosen in ("", *tags):
        tag = chosen or tags[0]
        with speaking(tag, tags[0]):
            facts = _facts(counted, totals_only, verifier_address) | {
                "editions": tags,
                "edition": tag,
                "chosen": chosen,
                "english": best_match(ENGLISH, tags),
                "title": reading.title_to_read(proceedings.title, manifests, tag),
                "polls": [_shown(poll, tag) for poll in proceedings.polls],
            }
            for page in _PAGES:
                rendered = _templates().get_template(f"{page}.html").stream(facts, page=page)
                rendered.dump(str(site / _address(page, chosen)), "utf-8")
    for asset in (resources.files(__package__) / "static").iterdir():
        (site / asset.name).write_bytes(asset.read_bytes())
    _write_codes(site, proceedings)


def _facts(
    counted: Mapping[int, _Counted], totals_only: bool, verifier_address: str
) -> dict[str, object]:
    """All that is not the ballots' own wording. Its sentences are in the language spoken."""
    elections = [poll.election for poll in counted.values()]
    first, panel = elections[0], elections[0].panel
    terms = panel.terms if panel else first.charter.terms
    return {
        "counted": counted,
        "panel": panel,
        "terms": terms,
        "lineage": first.certificate.lineage,
        "pinned_fingerprint": first.certificate.pinned_fingerprint,
        "record_note": _(first.charter.suite.record_note),
        "installing": checking.installing(verifier_address),
        "other_verifiers": checking.other_verifiers(
            ((poll.election, poll.report) for poll in counted.values()), totals_only
        ),
        "unchecked": unchecked(one.manifest for one in elections) if totals_only else (),
        "withstands": withstands(len(terms.roster), terms.quorum, terms.policy),
        "successions": succession_lines(panel or first.charter, quoted),
    }


def _write_codes(site: Path, proceedings: Proceedings) -> None:
    """Those of the polls whose ballots' fates are final."""
    final = [
        poll.election
        for poll in proceedings.polls
        if poll.election and poll.phase in (Phase.COUNTED, Phase.ABANDONED)
    ]
    turnouts = [BallotBox(election).turnout() for election in final]
    count = sum(turnout.cast + turnout.challenged + turnout.withheld for turnout in turnouts)
    write_lookup(site, heapq.merge(*map(_answers, final)), count)


def _answers(election: Election) -> Iterator[tuple[bytes, str]]:
    """As lookup.js reads them: the fate, and in a meeting the poll's number."""
    poll = "" if election.is_lone else f" {election.number}"
    is_abandoned = election.phase is Phase.ABANDONED
    for code, fate in fates(election):
        yield code, f"{Fate.ABANDONED if is_abandoned else fate}{poll}"


def _file_size(size_bytes: int) -> str:
    unit, size = (
        ("kilobyte", size_bytes / 1e3) if size_bytes < 1e6 else ("megabyte", size_bytes / 1e6)
    )
    return format_unit(size, f"digital-{unit}", "short", "#,##0.0", current().locale)


@cache
def _templates() -> jinja2.Environment:
    environment = load_template(
        Path(__file__).with_name("templates") / "page.html",
        address=_address,
        blt_path=blt_path,
        csv_name=CSV_NAME,
        describe_rule=describe_rule,
        mark_word=mark_word,
        name_of=name_of,
        overview_html=overview_html,
        participation=describe_participation,
        passing_words=checking.passing_words,
        quoted=quoted,
        roll_particulars=roll_particulars,
        shown_standings=shown_standings,
        stage_tables=stage_tables,
        verdict=describe_verdict,
        verify_command=checking.verify_command,
        weight=weight_text,
    ).environment
    environment.filters |= {
        "file_size": _file_size,
        "tracking_digits": tracking_digits,
        "tracking_words": tracking_words,
    }
    return environment
