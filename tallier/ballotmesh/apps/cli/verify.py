"""`ballotmesh verify`: checks anyone's ElectionGuard 1.x record, or one of the p256 suite."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, add_command, add_expect, whole_number
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.errors import InputError
from ballotmesh.support.fingerprints import fingerprint_text

if TYPE_CHECKING:
    from ballotmesh.record.meeting import MeetingReport
    from ballotmesh.record.report import Opinion, Report

_MAX_JOBS = 256
_PROBLEMS_SHOWN = 20


def register(commands: Commands) -> None:
    parser = add_command(
        commands, "verify", "check an election's record, or all of a meeting's", run
    )
    parser.add_path("record", "RECORD", "a folder or a zip file, or a whole meeting's folder")
    add_expect(parser, "fail")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--closed-box", action="store_true", help="check a ballot box that is not yet counted"
    )
    kind.add_argument(
        "--totals-only",
        action="store_true",
        help="accept a record that was published without its ballots, if its decryption is right",
    )
    parser.add_switch(
        "--with-electionguard",
        "also run the electionguard library's own checks, which are far slower",
    )
    parser.add_path("--checkpoint", "FILE", "keep progress in this file, and resume from it")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs", type=whole_number(1, _MAX_JOBS), metavar="N", help="cores to use (default: all)"
    )
    where.add_argument("--cluster", metavar="ADDRESS", help="use this Dask scheduler's workers")


def run(arguments: argparse.Namespace, output: Output) -> int:
    try:
        return _verify(arguments, output)
    except InputError as error:
        # A script that reads only `valid` gets its answer for an unreadable record too.
        problem = {"check": "input", "where": error.source, "detail": str(error)}
        answer = {"valid": False, "verdict": "unreadable", "totals": {}, "outcomes": {}}
        output.result(answer | {"problems": [problem], "error": str(error)})
        raise


def _verify(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.record.meeting import poll_records

    if not arguments.closed_box and poll_records(arguments.record):
        return _verify_meeting(arguments, output)
    report = _report_on(arguments.record, arguments.checkpoint, arguments, output)
    output.result(_as_json(report))
    _show_report(report, output)
    if report.unchecked and not report.problems:
        return _accept_totals(arguments)
    subject = "ballot box" if arguments.closed_box else "record"
    output.say(f"The {subject} is {'valid' if report.valid else 'NOT valid'}.")
    return 0 if report.valid else 1


def _verify_meeting(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.protocol.spoken import Compared, spoken
    from ballotmesh.record.meeting import verify_meeting

    def verify(record: Path) -> "Report":
        name = record.parent.name
        checkpoint = arguments.checkpoint and Path(f"{arguments.checkpoint}.{name}")
        report = _report_on(record, checkpoint, arguments, output)
        output.say(f"{name}:")
        _show_report(report, output)
        output.say()
        return report

    meeting = verify_meeting(arguments.record, verify)
    output.result(_meeting_as_json(meeting))
    if panel := meeting.panel:
        output.say(f"{panel.title}, held by the panel {fingerprint_text(panel.digest)}")
        output.say(f"Read aloud: {spoken(Compared.PANEL, panel.digest)}")
    if meeting.gaps:
        output.say(
            f"Numbers without a record here: {', '.join(map(str, meeting.gaps))}. The minutes "
            "should say of each that it failed, was abandoned or is not counted yet."
        )
    output.say_all(f"Problem: {problem}" for problem in meeting.problems)
    if meeting.has_problems:
        failed = [name for name, report in meeting.polls.items() if report.problems]
        output.say_all(
            f"Problem: {name}: its record is not valid, as said above" for name in failed
        )
        output.say("The meeting's records are NOT valid.")
        return 1
    if not meeting.valid:
        return _accept_totals(arguments)
    output.say(f"The meeting's records are valid: {', '.join(meeting.polls)}.")
    return 0


def _report_on(
    record: Path, checkpoint: Path | None, arguments: argparse.Namespace, output: Output
) -> "Report":
    from ballotmesh.record.verifier import verify_record

    return verify_record(
        record,
        closed_box=arguments.closed_box,
        expect=arguments.expect,
        jobs=arguments.jobs,
        cluster=arguments.cluster,
        checkpoint=checkpoint,
        progress=output.progress,
        with_electionguard=arguments.with_electionguard,
    )


def _show_report(report: "Report", output: Output) -> None:
    _show_contents(report, output)
    output.say_all(report.notes)
    if report.second_opinion:
        _show_opinion(report.second_opinion, output)
    output.say_all(f"Problem: {problem}" for problem in report.problems[:_PROBLEMS_SHOWN])
    if len(report.problems) > _PROBLEMS_SHOWN:
        output.say(f"...and {len(report.problems) - _PROBLEMS_SHOWN:,} more, which --json lists.")
    if report.unchecked and not report.problems:
        output.say("This record has no ballots in it, so these could NOT be checked:")
        output.say_all(f"  - {claim}" for claim in report.unchecked)
        output.say("Observers can check them in the whole record, which the officer keeps.")
        output.say("The totals are the true decryption of the published sums.")


def _accept_totals(arguments: argparse.Namespace) -> int:
    if arguments.totals_only:
        return 0
    raise InputError(
        "cannot be judged without its ballots. To accept what was checked, give --totals-only.",
        arguments.record,
    )


def _meeting_as_json(meeting: "MeetingReport") -> dict[str, object]:
    polls_problems = [
        problem._replace(where=f"{name}: {problem.where}")
        for name, report in meeting.polls.items()
        for problem in report.problems
    ]
    verdict = "valid" if meeting.valid else "totals-only"
    return {
        "valid": meeting.valid,
        "verdict": "invalid" if meeting.has_problems else verdict,
        "problems": [problem._asdict() for problem in (*meeting.problems, *polls_problems)],
        "panel_fingerprint": meeting.panel and fingerprint_text(meeting.panel.digest),
        "polls": [{"folder": name} | _as_json(report) for name, report in meeting.polls.items()],
        "without_record": meeting.gaps,
    }


def _as_json(report: "Report") -> dict[str, object]:
    from ballotmesh.counting import outcomes_as_json
    from ballotmesh.protocol.roll.wording import roll_as_json

    fields: dict[str, object] = {
        "valid": report.valid,
        "verdict": "invalid" if report.problems else "totals-only" if report.unchecked else "valid",
        "totals": report.totals,
        "outcomes": outcomes_as_json(report.outcomes),
        "problems": [problem._asdict() for problem in report.problems],
        "notes": report.notes,
        "unchecked": report.unchecked,
    }
    if facts := report.facts:
        fields |= {
            "cast": facts.cast,
            "challenged": report.challenged,
            "challenged_decrypted": facts.challenged,
            "withheld": report.withheld,
            "withdrawn": report.withdrawn,
            "chain_breaks": len(report.chain_breaks),
            "box_fingerprint": fingerprint_text(facts.fingerprint),
        }
    if extensions := report.extensions:
        fields["key_fingerprint"] = fingerprint_text(extensions.certificate.key_fingerprint)
        if extensions.roll:
            fields["roll"] = roll_as_json(extensions.roll)
    if (certificate := report.certificate) and certificate.panel:
        fields["poll"] = certificate.charter.poll
        fields["panel_fingerprint"] = fingerprint_text(certificate.panel.digest)
    if opinion := report.second_opinion:
        fields["second_opinion"] = vars(opinion)
    return fields


def _show_opinion(opinion: "Opinion", output: Output) -> None:
    if opinion.checked:
        output.say(f"These also passed the checks of {opinion.program}:")
    output.say_all(f"  - {statement}" for statement in opinion.checked)
    verdicts = {True: "agrees", False: "does NOT agree", None: "was not run, as our checks failed"}
    output.say(f"{opinion.program} {verdicts[opinion.agrees]}.")


def _show_contents(report: "Report", output: Output) -> None:
    from ballotmesh.counting import describe_blanks, describe_outcome

    if report.scheme is None or report.problems:
        return
    manifest, facts = report.scheme.manifest, report.facts
    outcomes = {outcome.contest.id: outcome for outcome in report.outcomes}
    output.say(manifest.title)
    for contest in manifest.contests:
        ballots = f" (ballots: {facts.ballots_in_contest[contest.id]:,})" if facts else ""
        output.say()
        output.say(f"{contest.name}{ballots}")
        if outcome := outcomes.get(contest.id):
            for selection in contest.selections:
                output.say(f"  {outcome.amount(outcome.votes[selection.id]):>9}  {selection.label}")
            for sentence in (*describe_outcome(outcome), describe_blanks(outcome)):
                output.say(f"  {sentence}")
    output.say()
    if facts is None:
        return
    withheld = f", {report.withheld:,} withheld" if report.withheld else ""
    output.say(f"Ballots: {facts.cast:,} cast, {report.challenged:,} challenged{withheld}.")
    if report.challenged > facts.challenged:
        output.say(
            f"The boards decrypt {facts.challenged:,} of the challenged ballots. The others open "
            "with their published nonces."
        )
    output.say(f"Ballot box fingerprint: {fingerprint_text(facts.fingerprint)}")
