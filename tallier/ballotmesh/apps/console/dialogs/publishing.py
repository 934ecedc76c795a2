"""Publishes, and says where to."""

from ballotmesh.apps.console.panel import Panel
from ballotmesh.apps.console.text import plain
from ballotmesh.apps.site.publication import publish
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.meeting import Meeting


async def publish_and_tell(panel: Panel, subject: Election | Meeting) -> None:
    publication = await panel.backend.run(publish, subject, None, panel.progress)
    panel.end_progress()
    valid, last = "Every record is valid", "Once the meeting is over, the holders type `end`."
    if isinstance(subject, Election):
        valid = "The record is valid"
        last = "Once the result is final, the holders run `ballotmesh wipe`."
    await panel.tell(
        f"{valid}, and ready to publish",
        "All of this folder is public. Copy it to any web host, or hand it out:",
        plain(str(publication.folder.absolute()), "bold"),
        f"To see the site, open its {publication.index.name} in a browser.",
        *publication.notices,
        "",
        last,
    )
