"""Casts a file, and what the console asks before it does."""

from dataclasses import replace
from pathlib import Path

from ballotmesh.apps.console.dialogs.path_prompt import PathPrompt
from ballotmesh.apps.console.dialogs.question import Question
from ballotmesh.apps.console.panel import Panel
from ballotmesh.apps.console.text import Paragraph, bullets, counted, plain
from ballotmesh.model.imports.ballot_columns import ExtraColumnsError
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.intake.casting import Answers
from ballotmesh.roles.officer.intake.files import IntakeReport, take_files, vet_file
from ballotmesh.roles.officer.intake.repeats import REMEDIES, DoubtError

_DIFFERENT = "It is a different batch"


async def cast_file(panel: Panel, election: Election) -> None:
    advice = (
        "A scanner's or spreadsheet's ballots, a booth's file, or an ElectionGuard device's "
        "folder or zip. It is checked first."
    )
    path = await panel.app.push_screen_wait(PathPrompt("Cast a file", advice, "Check it"))
    if path is not None and (answers := await _ask_about_file(panel, election, path)):
        report = await panel.backend.run(
            take_files, election, [path], panel.progress, answers=answers
        )
        panel.say(f"{counted(report.added, 'ballot')} added.")


async def _ask_about_file(panel: Panel, election: Election, path: Path) -> Answers | None:
    """The answers with which to cast it, or None if the officer would rather not."""
    answers, name = Answers(), plain(str(path), "bold")
    while True:
        try:
            found = await panel.backend.run(vet_file, election, path, panel.progress, answers)
        except ExtraColumnsError as error:
            panel.end_progress()
            advice = "If any of them holds votes, go back and mend its heading."
            body = name, f"These columns are unknown: {error.columns}.", "", advice
            if not await panel.agrees("Ignore these columns?", *body, yes="They hold no votes"):
                return None
            answers = replace(answers, ignore_extra_columns=True)
            continue
        except DoubtError as error:
            panel.end_progress()
            doubt = name, error.doubt[0].upper() + error.doubt[1:], "", bullets(REMEDIES)
            if not await panel.agrees("Is this a different batch?", *doubt, yes=_DIFFERENT):
                return None
        else:
            panel.end_progress()
            choice = await panel.app.push_screen_wait(_last_question(path, found, answers))
            if choice is not False:
                return answers if choice else None
        answers = replace(answers, new_batch=True)


def _last_question(path: Path, found: IntakeReport, answers: Answers) -> Question:
    body: tuple[Paragraph, ...] = (
        plain(str(path), "bold"),
        f"It has {counted(found.added, 'new ballot')}, and {found.repeated:,} that the box has "
        "already.",
        *found.notices,
        "",
        "Only a plaintext file can be withdrawn, and the record then shows it.",
    )
    other = _DIFFERENT if found.repeats_batch and not answers.new_batch else ""
    return Question("Cast this file?", body, "Cast it", other)
