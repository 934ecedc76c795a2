"""A rowing club's election, and the sheets that its tellers bring."""

from ballotmesh.model.manifest import Draft, DraftContest

PAPER = """Captain,Committee,Treasurer
Ann Lee,Cy Roy|Di Wu,Gus Poe
Ann Lee,Cy Roy,
Bo Diaz,Cy Roy|Di Wu|Ed Fox|Flo Ng,
Bo Diaz,Di Wu,
Write-in,Cy Roy,
Write-in,Cy Roy,
Write-in,Cy Roy,
"""
NUMBERED = "ballot_id,Captain\n001,Ann Lee\n002,Ann Lee\n003,Bo Diaz\n"


def club_manifest():
    contests = [
        DraftContest("Captain", ["Ann Lee", "Bo Diaz", "Write-in"]),
        DraftContest("Committee", ["Cy Roy", "Di Wu", "Ed Fox", "Flo Ng"], seats=3),
        DraftContest("Treasurer", ["Gus Poe"]),
    ]
    return Draft("Riverside Rowing Club", contests=contests).to_manifest()
