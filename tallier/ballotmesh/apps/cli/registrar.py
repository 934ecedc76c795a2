"""`ballotmesh registrar`: the registrar's key, and changes to a roll that is signed."""

import argparse
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, Parser, Run, add_command
from ballotmesh.apps.cli.asking import add_confirm, require_typed
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.fingerprints import fingerprint_text

if TYPE_CHECKING:
    from ballotmesh.roles.registrar import Registrar


def register(commands: Commands) -> None:
    summary = "as the registrar: make your key, or amend the roll"
    parser = commands.add_parser("registrar", help=summary, description=summary)
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)

    def for_member(name: str, summary: str, run: Run) -> Parser:
        step = add_command(steps, name, summary, run)
        _add_roll(step)
        step.add_argument("member", metavar="MEMBER", help="their number, name or email address")
        return step

    add_registrar_folder(add_command(steps, "init", "make the key that the charter names", init))
    step = for_member("add", "give a code to a member who was left off the list", add)
    step.add_argument("--name", default="", help="for the letter, if MEMBER is a number")
    step.add_argument("--style", default="", help="their ballot style, if there are several")
    step.add_argument("--email", default="", help="their email address")
    step.add_repeated("--address", "LINE", "one for each line of it")
    add_contact(step)
    add_confirm(step)
    step = for_member("reissue", "replace a code, and cancel its ballots", reissue)
    add_contact(step)
    add_confirm(step)
    add_confirm(for_member("revoke", "strike a member off, and cancel their ballots", revoke))
    summary = "write the roll as it stands, with the booths' check-ins, and show its fingerprint"
    _add_roll(add_command(steps, "export", summary, export))


def add_registrar_folder(parser: Parser) -> None:
    parser.add_path("folder", "REGISTRAR", "the registrar's folder")


def _add_roll(parser: Parser) -> None:
    add_registrar_folder(parser)
    parser.add_argument(
        "--election",
        metavar="KEY",
        help="the start of its key's fingerprint, if the folder has the rolls of several",
    )


def add_contact(parser: Parser) -> None:
    parser.add_argument(
        "--contact",
        metavar="TEXT",
        help="whom the letters tell members to ask, and how (default: as before, or you are asked)",
    )


def choose_contact(registrar: "Registrar", contact: str | None, output: Output) -> None:
    if contact is None and not registrar.contact and not output.as_json and sys.stdin.isatty():
        output.warn("Whom should members ask for help? Type a name, and a phone number or email:")
        contact = sys.stdin.readline()
    if contact is not None:
        registrar.set_contact(contact)
    if not registrar.contact:
        output.warn('With no --contact, a letter names only "the registrar".')


def init(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.protocol.roll.wording import registrar_fingerprint
    from ballotmesh.roles.registrar import Registrar
    from ballotmesh.roles.registrar.key_file import KEY_NAME

    with Registrar.create(arguments.folder) as registrar:
        path, fingerprint = registrar.folder / KEY_NAME, registrar_fingerprint(registrar.public_key)
    output.say(f"Registrar's fingerprint, for the holders to compare: {fingerprint}")
    output.say(f"Next: give {path} to the officer, for `ballotmesh charter --registrar`.")
    output.say("Keep the rest of the folder to yourself.")
    output.result({"key": str(path), "fingerprint": fingerprint})


def add(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.registrar.elections import open_roll
    from ballotmesh.roles.registrar.office import LookalikeError

    address = "\n".join(arguments.address)
    details = arguments.member, arguments.name, arguments.style, arguments.email, address
    notices: list[str] = []
    with open_roll(arguments.folder, arguments.election) as registrar:
        choose_contact(registrar, arguments.contact, output)
        try:
            letter = registrar.add(*details, notify=notices.append)
        except LookalikeError as doubt:
            _require_another_person(str(doubt), arguments, output)
            letter = registrar.add(*details, is_another_person=True)
        output.say_all((*notices, f"Their letter: {letter}"))
        return hand_over_roll(registrar, output, {"letters": str(letter), "notices": notices})


def _require_another_person(doubt: str, arguments: argparse.Namespace, output: Output) -> None:
    try:
        require_typed(output, doubt, "another person", arguments.confirm)
    except BallotmeshError as refusal:
        # A program does not see the question.
        output.result({"error": f"{refusal}. {doubt}"})
        raise


def reissue(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.registrar.elections import open_roll

    with open_roll(arguments.folder, arguments.election) as registrar:
        question = (
            f"{registrar.find(arguments.member).member}: the old code will stop working, and a "
            "ballot cast with it will not count. They must vote again."
        )
        require_typed(output, question, "reissue", arguments.confirm)
        choose_contact(registrar, arguments.contact, output)
        letter = registrar.reissue(arguments.member)
        output.say(f"Their new letter: {letter}")
        return hand_over_roll(registrar, output, {"letters": str(letter)})


def revoke(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.registrar.elections import open_roll

    with open_roll(arguments.folder, arguments.election) as registrar:
        question = (
            f"{registrar.find(arguments.member).member}: no ballot of theirs will count, from the "
            "page or from a booth. This cannot be undone. For a lost letter, reissue instead."
        )
        require_typed(output, question, "revoke", arguments.confirm)
        registrar.revoke(arguments.member)
        return hand_over_roll(registrar, output, {})


def export(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.registrar.elections import open_roll

    with open_roll(arguments.folder, arguments.election) as registrar:
        return hand_over_roll(registrar, output, {})


def hand_over_roll(registrar: "Registrar", output: Output, more: Mapping[str, object]) -> int:
    path, fingerprint = registrar.write_roll(), fingerprint_text(registrar.roll.digest or b"")
    output.say(f"Roll fingerprint: {fingerprint}")
    output.say(f"Next: give {path} to the officer, for `ballotmesh roll`.")
    output.result({"roll": str(path), "fingerprint": fingerprint, **more})
    return 0
