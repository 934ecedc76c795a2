"""What a holder reads before approving."""

from datetime import UTC, datetime

from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.describing import describe_ballot, describe_times, warnings
from ballotmesh.protocol import Charter
from ballotmesh.protocol.wording import describe_terms
from ballotmesh.roles.holder.audit import Audit
from ballotmesh.support.fingerprints import fingerprint_text


def describe_charter(manifest: Manifest, charter: Charter) -> list[str]:
    doubts = (f"Warning: {doubt}" for doubt in warnings(manifest, datetime.now(UTC)))
    return [manifest.title, "", *describe_ballot(manifest), *doubts, "", *describe_terms(charter)]


def describe_audit(audit: Audit) -> list[str]:
    facts = audit.facts
    return [
        audit.manifest.title,
        *describe_times(audit.manifest),
        "",
        f"Every ballot is valid. The boards would decrypt the sum of {facts.cast:,} cast ballots:",
        *(
            f"  {facts.ballots_in_contest[contest.id]:>9,}  {contest.name}"
            for contest in audit.manifest.contests
        ),
        f"Voters challenged {audit.challenged:,} ballots, and have already opened them. The boards "
        f"would decrypt {facts.challenged:,} of those.",
        f"{audit.withheld:,} more are published, and neither counted nor decrypted.",
        *audit.notes,
        "",
        f"Ballot box fingerprint: {fingerprint_text(facts.fingerprint)}",
    ]
