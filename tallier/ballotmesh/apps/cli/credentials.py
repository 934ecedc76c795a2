"""`ballotmesh credentials`: a code and a letter for each member, and the signed roll."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, add_command, add_decimal_mark, add_expect
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.registrar.common import (
    add_accept_rare_weights,
    add_cap,
    add_contact,
    add_registrar_folder,
    choose_contact,
    hand_over_roll,
)

if TYPE_CHECKING:
    from ballotmesh.roles.registrar.eligibility import ListOptions
    from ballotmesh.roles.registrar.public_file import PublicFile


def register(commands: Commands) -> None:
    summary = "as the registrar: give each member a code and a letter, and sign the roll"
    parser = add_command(commands, "credentials", summary, run)
    add_registrar_folder(parser)
    parser.add_path(
        "election", "ELECTION", "the officer's public-election.json, or a meeting's panel.json"
    )
    parser.add_path("members", "MEMBERS", "CSV, .xlsx, or a Helios or Belenios list")
    parser.add_argument("--url", required=True, help="where members will find the voting page")
    add_expect(parser, "refuse")
    add_contact(parser)
    language = "for members with none in the list, such as es (default: the ballot's main one)"
    parser.add_argument("--language", default="", help=language)
    columns = (
        "the column that holds the number, name, email, address, group, style, weight or language;"
        " repeat it for a name or address in several"
    )
    parser.add_repeated("--column", "ROLE=HEADING", columns, type=_pair)
    rows = "take only such rows; repeat it for each value that may vote"
    parser.add_repeated("--only", "HEADING=VALUE", rows, type=_pair)
    parser.add_switch("--any-status", "members marked as lapsed or inactive vote too")
    parser.add_switch("--ignore-weights", "one vote each, though their weights differ")
    add_decimal_mark(parser)
    parser.add_argument("--round-weights", metavar="STEP", help="to the nearest multiple of this")
    add_accept_rare_weights(parser)
    parser.add_repeated("--group", "NAME", "this group is rightly spelt, though no ballot names it")
    add_cap(parser)
    parser.add_switch("--dry-run", "say how the list is read, and sign nothing")


def _pair(text: str) -> tuple[str, str]:
    key, sign, value = text.partition("=")
    if not sign or not key.strip():
        raise argparse.ArgumentTypeError(f"{text!r} needs a word before an equals sign")
    return key.strip(), value.strip()


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def _list_options(arguments: argparse.Namespace, public: "PublicFile") -> "ListOptions":
    from ballotmesh.roles.registrar.columns import Role
    from ballotmesh.roles.registrar.eligibility import ListOptions
    from ballotmesh.roles.registrar.languages import typed_language
    from ballotmesh.roles.registrar.shares import typed_share
    from ballotmesh.support.spelling import Names

    roles = Names("a role", [(role.value, role.value, role) for role in Role])
    named = _grouped((roles.find(role, "--column"), text) for role, text in arguments.column)
    columns = {Role(role): list(filter(None, headings)) for role, headings in named.items()}
    step = arguments.round_weights
    return ListOptions(
        columns,
        _grouped(arguments.only),
        arguments.any_status,
        arguments.ignore_weights,
        arguments.group,
        arguments.decimal_mark or "",
        None if step is None else typed_share(step, "--round-weights"),
        arguments.accept_rare_weights,
        language=typed_language(arguments.language, public.languages),
    )


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.registrar.elections import open_for_election
    from ballotmesh.roles.registrar.office import LETTERS_NAME
    from ballotmesh.roles.registrar.public_file import read_for_registrar

    public = read_for_registrar(arguments.election)
    options = _list_options(arguments, public)
    public.require_fingerprint(arguments.expect, arguments.election)
    if arguments.dry_run:
        return _dry_run(arguments.members, public, options, output)
    notices: list[str] = []
    with open_for_election(arguments.folder, arguments.election) as registrar:
        registrar.require_no_roll()
        if registrar.folder != arguments.folder:
            notices.append(
                f"{arguments.folder} has another election's roll, which stays as it is."
                f" This election's folder is {registrar.folder}."
            )
        choose_contact(registrar, arguments.contact, output)
        files = arguments.election, arguments.members
        members = registrar.issue(*files, arguments.url, output.progress, notices.append, options)
        if arguments.most_proxies:
            registrar.allow_proxies(arguments.most_proxies)
        letters = registrar.folder / LETTERS_NAME
        output.say_all(notices)
        output.say(f"Letters for {members:,} members, and a table for a mail merge: {letters}")
        output.say_all(_what_to_compare(public))
        output.say("They hold the only copies of the codes. Delete them once they are sent.")
        output.say("To e-mail them, begin with `ballotmesh registrar mail test`.")
        fields = {"members": members, "letters": str(letters), "notices": notices}
        return hand_over_roll(registrar, output, fields)


def _what_to_compare(public: "PublicFile") -> list[str]:
    from ballotmesh.protocol.spoken import Compared, spoken
    from ballotmesh.support.fingerprints import fingerprint_text

    pinned = public.scope.pinned
    if public.panel is None:
        return [f"Send them only if the signed minutes show this key: {fingerprint_text(pinned)}"]
    return [
        f"Send them only if the holders approved this panel: {spoken(Compared.PANEL, pinned)}",
        f"They print its fingerprint: {fingerprint_text(pinned)}",
    ]


def _dry_run(path: Path, public: "PublicFile", options: "ListOptions", output: Output) -> int:
    from ballotmesh.roles.registrar.review import review_list

    notices: list[str] = []
    members, doubles, _ = review_list(path, public, options, output.progress, notices.append)
    notices += doubles
    output.say_all(notices)
    output.say(f"Members who would get a code: {members:,}. Nothing was signed.")
    output.result({"members": members, "notices": notices})
    return 0
