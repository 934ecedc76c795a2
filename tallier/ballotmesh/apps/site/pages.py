"""The public site: plain files that work from a folder or from any web host."""

from importlib import resources
from pathlib import Path

import jinja2

from ballotmesh.apps.site.lookup import write_lookup
from ballotmesh.protocol.charter import withstands
from ballotmesh.protocol.tracking import tracking_digits, tracking_words
from ballotmesh.record.report import Report
from ballotmesh.record.totals_only import UNCHECKED
from ballotmesh.roles.officer.count.fates import fates, opened_ballots
from ballotmesh.roles.officer.count.results import Results
from ballotmesh.roles.officer.election import Election
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.text import printable

INDEX_NAME = "index.html"
ZIP_NAME = "record.zip"
CSV_NAME = "results.csv"
_PAGES = {
    INDEX_NAME: "Results",
    "track.html": "Find your ballot",
    "challenged.html": "Challenged ballots",
    "guardians.html": "Guardians",
    "verify.html": "Check the count",
}


def write_site(
    site: Path, election: Election, results: Results, report: Report, totals_only: bool
) -> None:
    """`report` is the verifier's on the whole record. The public one's zip is in `site` already."""
    terms = election.certificate.charter.terms
    facts = {
        "pages": _PAGES,
        "manifest": election.manifest,
        "results": results,
        "report": report,
        "terms": terms,
        "unchecked": UNCHECKED if totals_only else (),
        "withstands": withstands(len(terms.roster), terms.quorum, terms.policy),
        "key_fingerprint": election.certificate.key_fingerprint,
        "opened": list(opened_ballots(election)),
        "csv_name": CSV_NAME,
        "zip_name": ZIP_NAME,
        "zip_bytes": (site / ZIP_NAME).stat().st_size,
    }
    environment = _environment()
    for page in _PAGES:
        environment.get_template(page).stream(facts, page=page).dump(str(site / page), "utf-8")
    for asset in (resources.files(__package__) / "static").iterdir():
        (site / asset.name).write_bytes(asset.read_bytes())
    turnout = results.turnout
    write_lookup(site, fates(election), turnout.cast + turnout.challenged + turnout.withheld)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "printable": printable,
        "fingerprint": fingerprint_text,
        "tracking_digits": tracking_digits,
        "tracking_words": tracking_words,
        "number": "{:,}".format,
    }
    return environment
