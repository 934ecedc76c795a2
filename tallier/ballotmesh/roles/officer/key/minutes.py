"""The minutes of the key ceremony, to print, compare with the boards, and sign."""

from pathlib import Path

import jinja2

from ballotmesh.model.manifest import describing
from ballotmesh.protocol import withstands
from ballotmesh.protocol.roll.wording import registrar_fingerprint
from ballotmesh.roles.officer.election import KEYED, Election
from ballotmesh.support.files import write_durably
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.text import printable

MINUTES_NAME = "minutes.html"


def write_minutes(election: Election) -> Path:
    election.require("write the minutes", *KEYED)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["fingerprint"] = fingerprint_text
    certificate = election.certificate
    terms = certificate.charter.terms
    page = templates.get_template("minutes.html.j2").render(
        manifest=election.manifest,
        charter=certificate.charter,
        terms=terms,
        describing=describing,
        registrar=registrar_fingerprint(terms.registrar_key) if terms.registrar_key else "",
        key_fingerprint=certificate.key_fingerprint,
        withstands=withstands(len(terms.roster), terms.quorum, terms.policy),
    )
    path = election.folder / MINUTES_NAME
    write_durably(path, page.encode())
    return path
