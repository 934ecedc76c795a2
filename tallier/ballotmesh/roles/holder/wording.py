"""What a holder reads before approving."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from ballotmesh.boards.health import poll_standing
from ballotmesh.counting import Outcome, describe_outcome
from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.describing import (
    describe_ballot,
    describe_times,
    translation_warnings,
    warnings,
)
from ballotmesh.protocol import Charter
from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.protocol.wire import pb
from ballotmesh.protocol.wording import describe_terms
from ballotmesh.roles.holder.audit import Audit, notes_on_mix
from ballotmesh.support.fingerprints import fingerprint_text


def describe_charter(manifest: Manifest, charter: Charter) -> list[str]:
    doubts = (f"Warning: {doubt}" for doubt in warnings(manifest, datetime.now(UTC)))
    return [manifest.title, "", *describe_ballot(manifest), *doubts, "", *describe_terms(charter)]


def describe_audit(audit: Audit, others: Sequence[tuple[pb.HeldPoll, str]] = ()) -> list[str]:
    """What the holder must read comes last, and so stays on a small screen."""
    facts, manifest, poll = audit.facts, audit.manifest, audit.request.charter.poll
    heading = [manifest.title, *describe_times(manifest), ""]
    what = "these contests" if manifest.mixed_contests else "the sum"
    return [
        *(() if poll else heading),
        f"Every ballot is valid. The boards would decrypt {what} of {facts.cast:,} cast ballots:",
        *(
            f"  {facts.ballots_in_contest[contest.id]:>9,}  {contest.name}"
            + (" (each answer, after the mix)" if contest.is_mixed else "")
            for contest in manifest.contests
        ),
        f"Voters challenged {audit.challenged:,} ballots, and have already opened them. The boards "
        f"would decrypt {facts.challenged:,} of those.",
        f"{audit.withheld:,} more are published, and neither counted nor decrypted.",
        *audit.notes,
        f"Ballot box fingerprint: {fingerprint_text(facts.fingerprint)}",
        "",
        *(_describe_poll(poll, manifest, others) if poll else ()),
        *notes_on_mix(audit.extensions, manifest),
        f"{f'Poll {poll}, with' if poll else 'The box has'} {facts.cast:,} ballots. Its words:",
        f"  {spoken(Compared.BOX, audit.request.digest)}",
    ]


def describe_results(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for outcome in outcomes:
        yield f"  {outcome.contest.name}"
        yield from (f"    {sentence}" for sentence in describe_outcome(outcome))
        if outcome.written:
            yield "    This can still change, if the officer merges spellings of a written name."


def _describe_poll(
    number: int, manifest: Manifest, others: Sequence[tuple[pb.HeldPoll, str]]
) -> Iterator[str]:
    """Nobody has shown the holder a poll's wording before."""
    unstated = [] if manifest.start or manifest.end else describe_times(manifest)
    yield f"Poll {number}: {manifest.title}"
    yield from (f"  {line}" for line in describe_ballot(manifest) if line not in ("", *unstated))
    yield from (f"  Warning: {doubt}" for doubt in translation_warnings(manifest))
    if others:
        yield "Your board has also joined these. Tell the room of any that was never announced:"
        for poll, title in others:
            yield f"  Poll {poll.number}: {title} ({poll_standing(poll)})"
    else:
        yield "Your board holds the key of no other poll."
    yield ""
