"""The registrar's key, and changes to who is on the roll."""

import argparse
from functools import partial

from ballotmesh.apps.cli.arguments import Commands, Parser, Run, add_command
from ballotmesh.apps.cli.asking import add_confirm, require_typed
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.registrar.common import (
    WHO,
    add_accept_rare_weights,
    add_contact,
    add_registrar_folder,
    add_step,
    choose_contact,
    chosen_roll,
    hand_over_roll,
)
from ballotmesh.support.errors import BallotmeshError


def register(steps: Commands) -> None:
    def for_member(name: str, summary: str, run: Run) -> Parser:
        step = add_step(steps, name, summary, run)
        step.add_argument("member", metavar="MEMBER", help=WHO)
        return step

    add_registrar_folder(add_command(steps, "init", "make the key that the charter names", init))
    step = for_member("add", "give a code to a member who was left off the list", add)
    step.add_argument("--name", default="", help="for the letter, if MEMBER is a number")
    group = "their group or ballot style, if there are several"
    step.add_argument("--group", "--style", default="", help=group)
    step.add_switch("--new-group", "nobody is in that group yet, and no ballot names it")
    step.add_argument("--weight", default="", help="their weight, if the roll has weights")
    add_accept_rare_weights(step)
    step.add_argument("--email", default="", help="their email address")
    step.add_repeated("--address", "LINE", "one for each line of it")
    step.add_argument("--language", default="", help="of their letter, card and e-mail")
    add_contact(step)
    add_confirm(step)
    step = for_member("reissue", "replace a code, and cancel its ballots", reissue)
    add_contact(step)
    add_confirm(step)
    summary = "print a new return-code card for every member, and cancel no code or ballot"
    add_confirm(add_step(steps, "new-cards", summary, new_cards))
    add_confirm(for_member("revoke", "strike a member off, and cancel their ballots", revoke))
    summary = "write the roll as it stands, with the booths' check-ins, and show its fingerprint"
    add_step(steps, "export", summary, export)


def init(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.protocol.roll.wording import registrar_fingerprint, registrar_words
    from ballotmesh.roles.key_files import RegistrarKeyFile
    from ballotmesh.roles.registrar import Registrar

    with Registrar.create(arguments.folder) as registrar:
        path, fingerprint = (
            registrar.folder / RegistrarKeyFile.NAME,
            registrar_fingerprint(registrar.public_key),
        )
    output.say(f"Registrar's fingerprint, for the holders to compare: {fingerprint}")
    output.say(f"In words: {registrar_words(registrar.public_key)}")
    output.say(f"Next: give {path} to the officer, for --registrar of `charter` or `panel`.")
    output.say("Keep the rest of the folder to yourself.")
    output.result({"key": str(path), "fingerprint": fingerprint})


def add(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.registrar.eligibility import ListOptions
    from ballotmesh.roles.registrar.languages import describe_language, typed_language
    from ballotmesh.roles.registrar.office import LookalikeError

    address = "\n".join(arguments.address)
    details = arguments.member, arguments.name, arguments.group, arguments.email, address
    options = ListOptions(
        groups=[arguments.group] if arguments.new_group else (),
        accept_rare_weights=arguments.accept_rare_weights,
    )
    notices: list[str] = []
    with chosen_roll(arguments) as registrar:
        languages = registrar.public.languages
        if language := typed_language(arguments.language, languages):
            wanted = language, *registrar.stationery().fallbacks
            notices.append(f"They read {describe_language(wanted, languages)}.")
        choose_contact(registrar, arguments.contact, output)
        adding = partial(
            registrar.add, *details, weight=arguments.weight, language=language, options=options
        )
        try:
            letter = adding(notify=notices.append)
        except LookalikeError as doubt:
            _require_another_person(str(doubt), arguments, output)
            letter = adding(is_another_person=True)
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
    with chosen_roll(arguments) as registrar:
        found = registrar.find(arguments.member)
        question = (
            f"{found.member}: the old code will stop working, and a ballot cast with it will not "
            "count. They must vote again."
        )
        if givers := registrar.givers_to(found):
            question += f" So they must for {', '.join(map(str, givers))}, whose proxy they stay."
        require_typed(output, question, "reissue", arguments.confirm)
        choose_contact(registrar, arguments.contact, output)
        letter = registrar.reissue(arguments.member)
        output.say(f"Their new letter: {letter}")
        if registrar.secrets_file:
            output.say("Post it with its card: the device that they distrust may read their mail.")
        return hand_over_roll(registrar, output, {"letters": str(letter)})


def new_cards(arguments: argparse.Namespace, output: Output) -> int:
    question = (
        "Every card that has been printed so far will stop matching once the officer takes the new "
        "secrets. If ballots were lost, go on only after she has run `ballotmesh return-codes "
        "--ballots-lost`, which voids all cards made before it."
    )
    with chosen_roll(arguments) as registrar:
        registrar.require_cards()
        require_typed(output, question, "new cards", arguments.confirm)
        cards = registrar.renew_cards(output.progress)
        return hand_over_roll(registrar, output, {"letters": str(cards)})


def revoke(arguments: argparse.Namespace, output: Output) -> int:
    with chosen_roll(arguments) as registrar:
        question = (
            f"{registrar.find(arguments.member).member}: no ballot of theirs will count, from the "
            "page or from a booth, though one on paper cannot be taken out. This cannot be undone. "
            "For a lost letter, reissue instead."
        )
        require_typed(output, question, "revoke", arguments.confirm)
        for giver in registrar.revoke(arguments.member):
            output.say(f"{giver} has their vote back, and must cast it again. Tell them.")
        return hand_over_roll(registrar, output, {})


def export(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.watcher.folder import announcement_in

    with chosen_roll(arguments) as registrar:
        output.say_all(announcement_in(registrar.folder))
        return hand_over_roll(registrar, output, {})
