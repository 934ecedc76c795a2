"""What the console asks before it closes a poll."""

from collections.abc import Sequence

from ballotmesh.apps.console.panel import Panel
from ballotmesh.apps.console.text import Paragraph, bullets, counted, plain
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.polling.handover import review_box


async def agrees_to_close(panel: Panel, election: Election, doubts: Sequence[str] = ()) -> bool:
    review = await panel.backend.run(review_box, election, panel.progress)
    panel.end_progress()
    subject: list[Paragraph] = [] if election.is_lone else [plain(election.subject, "bold")]
    return await panel.agrees(
        "Close the poll?" if election.is_lone else f"Close poll {election.number}?",
        *subject,
        f"The box holds {counted(review.cast, 'cast ballot')}. Once closed, it takes no more.",
        *(plain(f"! {warning}", "bold") for warning in (*doubts, *review.warnings)),
        *review.roll_lines,
        "",
        "Has every booth's and device's file come in? Cast so far:",
        bullets(review.files or ["no file"]),
        yes="Close it for good",
    )
