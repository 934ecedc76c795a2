"""What a holder reads before approving."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from ballotmesh.boards.health import poll_standing
from ballotmesh.counting import Outcome, describe_outcome
from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.describing import describe_ballot, describe_times, warnings
from ballotmesh.protocol import Charter
from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.protocol.wire import pb
from ballotmesh.protocol.wording import describe_terms
from ballotmesh.roles.holder.audit import Audit
from ballotmesh.support.fingerprints import fingerprint_text


def describe_charter(manifest: Manifest, charter: Charter) -> list[str]:
    doubts = (f"Warning: {doubt}" for doubt in warnings(manifest, datetime.now(UTC)))
    return [manifest.title, "", *describe_ballot(manifest), *doubts, "", *describe_terms(charter)]


def describe_audit(audit: Audit, others: Sequence[tuple[pb.HeldPoll, str]] = ()) -> list[str]:
    """What is compared comes last. A poll's holder has not seen its wording before."""
    facts, manifest, poll = audit.facts, audit.manifest, audit.request.charter.poll
    return [
        f"Poll {poll}: {manifest.title}" if poll else manifest.title,
        *(describe_ballot(manifest) if poll else describe_times(manifest)),
        "",
        f"Every ballot is valid. The boards would decrypt the sum of {facts.cast:,} cast ballots:",
        *(
            f"  {facts.ballots_in_contest[contest.id]:>9,}  {contest.name}"
            for contest in manifest.contests
        ),
        f"Voters challenged {audit.challenged:,} ballots, and have already opened them. The boards "
        f"would decrypt {facts.challenged:,} of those.",
        f"{audit.withheld:,} more are published, and neither counted nor decrypted.",
        *audit.notes,
        f"Ballot box fingerprint: {fingerprint_text(facts.fingerprint)}",
        *(_describe_others(others) if poll else ()),
        "",
        f"{f'Poll {poll}, with' if poll else 'The box has'} {facts.cast:,} ballots. Its words:",
        f"  {spoken(Compared.BOX, audit.request.digest)}",
    ]


def describe_results(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for outcome in outcomes:
        yield f"  {outcome.contest.name}"
        yield from (f"    {sentence}" for sentence in describe_outcome(outcome))


def _describe_others(others: Sequence[tuple[pb.HeldPoll, str]]) -> Iterator[str]:
    yield ""
    if not others:
        yield "Your board holds the key of no other poll."
        return
    yield "Your board has also joined these. Tell the room of any that was never announced:"
    for poll, title in others:
        yield f"  Poll {poll.number}: {title} ({poll_standing(poll)})"
