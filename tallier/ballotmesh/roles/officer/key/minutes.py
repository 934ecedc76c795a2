"""The minutes of a key ceremony or of a whole meeting, to print and sign."""

from pathlib import Path

from ballotmesh.counting import describe_participation, describe_verdict, shown_standings
from ballotmesh.counting.tables import stage_tables
from ballotmesh.model.manifest import describing
from ballotmesh.model.manifest.side_by_side import all_compared
from ballotmesh.protocol import Charter, Panel, withstands
from ballotmesh.protocol.roll.wording import registrar_fingerprint
from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.protocol.succession_wording import succession_lines
from ballotmesh.protocol.wording import RETURN_CODES
from ballotmesh.roles.officer.count.overview import overview_html
from ballotmesh.roles.officer.count.proceedings import proceedings_of
from ballotmesh.roles.officer.election import KEYED, Election
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.support.files import write_durably
from ballotmesh.support.language_tags import name_of
from ballotmesh.support.templates import load_template

MINUTES_NAME = "minutes.html"


def write_minutes(source: Election | Meeting) -> Path:
    """A meeting's cover its panel, and its polls as they stand."""
    if isinstance(source, Meeting):
        panel = source.require_panel("write the minutes")
        terms, pinned, directory = panel.terms, panel.digest, source.folder
        signed: Panel | Charter = panel
        facts: dict[str, object] = {"panel": panel, "words": spoken(Compared.PANEL, pinned)}
    else:
        source.require("write the minutes", *KEYED)
        charter, directory = source.certificate.charter, source.files
        terms, pinned = charter.terms, source.certificate.key_fingerprint
        signed, facts = charter, {"panel": None, "charter": charter}
    template = load_template(
        Path(__file__).with_name("minutes.html.j2"),
        describing=describing,
        all_compared=all_compared,
        language_name=name_of,
        participation=describe_participation,
        verdict=describe_verdict,
        shown_standings=shown_standings,
        overview_html=overview_html,
        stage_tables=stage_tables,
    )
    page = template.render(
        facts,
        proceedings=proceedings_of(source),
        terms=terms,
        serving=signed.serving,
        successions=succession_lines(signed),
        pinned_fingerprint=pinned,
        registrar=registrar_fingerprint(terms.registrar_key) if terms.registrar_key else "",
        return_codes=RETURN_CODES,
        withstands=withstands(len(terms.roster), terms.quorum, terms.policy),
    )
    write_durably(directory / MINUTES_NAME, page.encode())
    return directory / MINUTES_NAME
