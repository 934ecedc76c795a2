"""How to check a record: the advice that the site and each record's read-me share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

import jinja2

from ballotmesh.record.report import Report
from ballotmesh.record.totals_only import unchecked
from ballotmesh.roles.officer.count.reading import reading_languages
from ballotmesh.roles.officer.election import Election
from ballotmesh.suites.base.record_format import OtherVerifier
from ballotmesh.suites.registry import format_for
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.language import _, language_for, speaking
from ballotmesh.support.language_tags import name_of
from ballotmesh.support.templates import make_translatable

README_NAME = "README.txt"


@dataclass(frozen=True)
class Advice:
    text: str
    link: str = ""
    command: str = ""


def installing(address: str) -> list[Advice]:
    """docs/install.md has the same steps."""
    from_address = _(
        "Get the Ballotmesh file for your computer, whose name ends in .whl, from the address that "
        "the officer gives:"
    )
    from_people = _(
        "Get the Ballotmesh file for your computer, whose name ends in .whl, from a holder or from "
        "the officer, who has given no address."
    )
    return [
        Advice(
            _(
                "Ballotmesh is free, and is made for Windows, macOS and Linux computers, not for "
                "phones. It needs uv, which brings Python. On Windows, paste this into PowerShell:"
            ),
            command='powershell -ExecutionPolicy ByPass -c "irm https://astral.sh/uv/install.ps1'
            ' | iex"',
        ),
        Advice(
            _("On macOS or Linux, paste this into a terminal instead:"),
            command="curl -LsSf https://astral.sh/uv/install.sh | sh",
        ),
        Advice(from_address if address else from_people, link=address),
        Advice(
            _(
                "The name has win_amd64 for Windows, macosx for a Mac (arm64 for Apple's chips, "
                "x86_64 for Intel's), or manylinux. A false verifier could pass a false count, so "
                "if you doubt the officer, get the file from someone whom you trust."
            )
        ),
        Advice(
            _(
                # Translators: FILE stands in the command, so keep that word.
                "Open a new window of the same kind, and type this. For FILE, drag the file into "
                "it:"
            ),
            command="uv tool install --python 3.13 FILE",
        ),
    ]


def passing_words(totals_only: bool) -> str:
    """What the verifier ends with. It speaks only English."""
    if totals_only:
        return "The totals are the true decryption of the published sums"
    return "The record is valid"


def readme(
    election: Election, report: Report, zip_path: str, totals_only: bool, address: str
) -> bytes:
    """What "Check the count" says, for whoever has only the record. It is in each catalogue."""
    languages = dict.fromkeys(map(language_for, reading_languages([election.manifest])))
    parts = [" / ".join(name_of(language.tag) for language in languages) + "\n"]
    for language in languages:
        with speaking(language.tag):
            text = _readme_template().render(
                is_lone=election.is_lone,
                unchecked=unchecked([election.manifest]) if totals_only else (),
                installing=installing(address),
                command=verify_command(election, zip_path, totals_only),
                passing_words=passing_words(totals_only),
                box_fingerprint=election.box_fingerprint,
                record_note=_(election.charter.suite.record_note),
                other_verifiers=other_verifiers([(election, report)], totals_only),
            )
        parts.append(f"{f' {name_of(language.tag)} ':=^78}\n\n{text}")
    return "\n".join(parts).encode()


@cache
def _readme_template() -> jinja2.Template:
    """It has no user's text, and wraps its own lines."""
    loader = jinja2.PackageLoader(__package__)
    environment = jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    make_translatable(environment)
    environment.filters["fingerprint"] = fingerprint_text
    return environment.get_template(README_NAME)


def verify_command(election: Election, zip_path: str, totals_only: bool) -> str:
    pinned = fingerprint_text(election.certificate.pinned_fingerprint)
    options = " --totals-only" if totals_only else ""
    return f"ballotmesh verify {PurePosixPath(zip_path).name}{options} --expect {pinned}"


def other_verifiers(
    counted: Iterable[tuple[Election, Report]], totals_only: bool
) -> Mapping[OtherVerifier, list[int]]:
    """Each with the polls whose published records it reads. None can do without the ballots."""
    polls: dict[OtherVerifier, list[int]] = {}
    for election, report in () if totals_only else counted:
        record_format = format_for(election.charter.suite)
        for verifier in record_format.other_verifiers(election.manifest, report.present):
            polls.setdefault(verifier, []).append(election.number)
    return polls
