"""`ballotmesh status`, with which every step of an election also ends."""

import argparse
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.errors import OutOfTurnError
from ballotmesh.support.fingerprints import fingerprint_text

if TYPE_CHECKING:
    from ballotmesh.roles.officer.election import Election

_REFUSALS_SHOWN = 5
_BATCH_FIELDS = ("number", "name", "ballots", "finished", "withdrawn")


def register(commands: Commands) -> None:
    add_folder(
        add_command(commands, "status", "say where an election stands and what is next", run)
    )


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.holder import describe_terms
    from ballotmesh.roles.officer.election import Election, Phase
    from ballotmesh.roles.officer.intake.batches import Batches
    from ballotmesh.roles.officer.key.ceremony import verdict_text
    from ballotmesh.roles.officer.polling.box import BallotBox

    with Election(arguments.folder) as election:
        output.say(f"{election.manifest.title}: {election.where_it_stands}.")
        if election.phase is not Phase.SETUP:
            for line in describe_terms(election.charter):
                output.say(line)
        if verdict := election.verdict:
            output.say(f"Complaint: {verdict_text(election.charter, verdict)}")
        refusals = BallotBox(election).refusals(_REFUSALS_SHOWN)
        for refusal in refusals:
            output.say(f"Refused, from {refusal.source}: {refusal.cause}")
        batches = Batches(election).all()
        for batch in batches:
            output.say(f"From a plaintext file: {batch}")
        more = {
            "refusals": [item._asdict() for item in refusals],
            "batches": [{key: getattr(batch, key) for key in _BATCH_FIELDS} for batch in batches],
        }
        return conclude(election, output, more)


def conclude(election: "Election", output: Output, more: Mapping[str, object] | None = None) -> int:
    from ballotmesh.protocol.roll.wording import roll_as_json, roll_lines
    from ballotmesh.roles.officer.guidance import next_step

    fields = _standing(election)
    if "key_fingerprint" in fields:
        output.say(f"Key fingerprint: {fields['key_fingerprint']}")
    if "cast" in fields:
        withdrawn = f", {fields['withdrawn']:,} withdrawn" if fields["withdrawn"] else ""
        output.say(
            f"Ballots: {fields['cast']:,} cast, {fields['challenged']:,} challenged{withdrawn}."
        )
    if roll := election.roll.facts():
        fields["roll"] = roll_as_json(roll)
        for line in roll_lines(roll):
            output.say(line)
    if "box_fingerprint" in fields:
        output.say(f"Ballot box fingerprint: {fields['box_fingerprint']}")
    output.say(f"Next: {next_step(election)}")
    output.result({**fields, "next": next_step(election), **(more or {})})
    return 0


def with_next_step(error: OutOfTurnError) -> str:
    from ballotmesh.roles.officer.election import Election
    from ballotmesh.roles.officer.guidance import next_step

    with Election(error.folder) as election:
        return f"{error}\nNext: {next_step(election)}"


def _standing(election: "Election") -> dict[str, object]:
    from dataclasses import asdict

    from ballotmesh.roles.officer.election import KEYED, Phase
    from ballotmesh.roles.officer.polling.box import BallotBox
    from ballotmesh.roles.officer.polling.closing import box_fingerprint_of

    phase = election.phase
    fields: dict[str, object] = {"title": election.manifest.title, "phase": phase}
    if phase is not Phase.SETUP:
        charter = election.charter
        fields |= {
            "attempt": charter.attempt,
            "quorum": charter.terms.quorum,
            "policy": charter.terms.policy,
            "suite": charter.terms.suite,
            "guardians": [
                {
                    "number": g,
                    "name": member.name,
                    "fingerprint": fingerprint_text(member.fingerprint),
                }
                for g, member in enumerate(charter.terms.roster, 1)
            ],
        }
    if verdict := election.verdict:
        fields["verdict"] = asdict(verdict)
    if phase in KEYED:
        fields["key_fingerprint"] = fingerprint_text(election.certificate.key_fingerprint)
    if phase in KEYED and phase is not Phase.READY:
        fields |= asdict(BallotBox(election).turnout())
    if fingerprint := box_fingerprint_of(election):
        fields["box_fingerprint"] = fingerprint_text(fingerprint)
    return fields
