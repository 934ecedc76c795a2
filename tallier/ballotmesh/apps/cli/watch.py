"""`ballotmesh watch`: copies the log from the officer's server, and checks its voting page."""

import argparse
import threading
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, add_command, add_expect
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.fingerprints import fingerprint_text, parse_fingerprint
from ballotmesh.support.spelling import counted

if TYPE_CHECKING:
    from ballotmesh.apps.page_check import PageWatch
    from ballotmesh.roles.watcher import Watcher


def register(commands: Commands) -> None:
    summary = "copy the ballots as they are cast, and check the voting page"
    parser = add_command(commands, "watch", summary, run)
    parser.add_argument("url", metavar="URL", help="the voting page, as in the letters")
    parser.add_path("folder", "FOLDER", "for the copy: a new folder, or the registrar's own")
    add_expect(parser, "stop")
    parser.add_path("--ca-file", "FILE", "trust only this certificate, such as the officer's own")
    parser.add_switch("--once", "catch up, check the page and stop")
    parser.add_switch("--page-only", "check the page once, without telling the server who asks")


def run(arguments: argparse.Namespace, output: Output) -> int:
    """Exits with 1 after any alarm, and after a single round that could not do everything."""
    from ballotmesh.apps.page_check import PageWatch
    from ballotmesh.roles.page_address import page_url
    from ballotmesh.roles.watcher import Watcher, WatcherFolder

    # Before a folder is made.
    url = page_url(arguments.url)
    if arguments.expect is not None:
        parse_fingerprint(arguments.expect)
    with WatcherFolder.create(arguments.folder) as folder:
        watcher = Watcher(folder, url, output.warn, arguments.ca_file, arguments.expect)
        page = PageWatch(watcher, output.warn)
        output.warn_all(f"ALARM: {path} proves a fork of the log." for path in folder.forks())
        if arguments.once or arguments.page_only:
            # The page comes first, before any request that a voter would not make.
            is_whole = page.check(partial(watcher.catch_up, as_stranger=arguments.page_only))
            is_whole &= watcher.is_named or arguments.page_only
            output.say_all(_holdings(watcher))
        else:
            is_whole = True
            _follow(watcher, page, output)
        output.say_all(folder.announcement())
        output.result(_as_json(watcher, page))
        return int(bool(page.findings or folder.forks() or not is_whole))


def _follow(watcher: "Watcher", page: "PageWatch", output: Output) -> None:
    stop, folder, said = threading.Event(), watcher.folder, set[str]()

    def after_round() -> None:
        nonlocal said
        # Or these lines would soon push the alarm off the screen.
        alarm = " ALARM: the voting page was found altered." if page.findings else ""
        lines = [line + alarm for line in _holdings(watcher)]
        output.say_all(line for line in lines if line not in said)
        said = set(lines)
        if watcher.is_over:
            stop.set()

    output.say(f"Watching {watcher.client.url}. Stop with Ctrl-C; the same command goes on.")
    with page.in_background(), suppress(KeyboardInterrupt):
        watcher.follow(stop, after_round)
    output.warn_all(f"ALARM, about the voting page: {finding}" for finding in page.findings[:1])
    output.say(f"Before the holders approve the count, give them {folder.copy.path}.")


def _holdings(watcher: "Watcher") -> list[str]:
    folder, lines = watcher.folder, []
    for poll in folder.polls():
        if head := folder.copy.latest_head(poll):
            is_meeting = watcher.listing and watcher.listing.is_meeting
            which = f"Poll {poll} ({folder.title(poll)})" if is_meeting else folder.title(poll)
            ballots = counted(folder.copy.ballot_count(poll), "ballot")
            end = " The log has ended." if folder.copy.is_closed(poll) else ""
            end = " It was abandoned." if folder.copy.saw_abandonment(poll) else end
            lines.append(f"{which}: {ballots} copied, and a head at entry {head.position:,}.{end}")
    return lines


def _as_json(watcher: "Watcher", page: "PageWatch") -> dict[str, object]:
    folder, copy = watcher.folder, watcher.folder.copy
    polls = [
        {
            "poll": poll,
            "entries": copy.last(poll).position,
            "ballots": copy.ballot_count(poll),
            "lost_ballots": copy.lost_count(poll),
            "breaks": len(copy.breaks(poll)),
            "heads": copy.head_count(poll),
            "closed": copy.is_closed(poll),
            "abandoned": copy.saw_abandonment(poll),
        }
        for poll in folder.polls()
    ]
    return {
        "fingerprint": copy.pinned and fingerprint_text(copy.pinned),
        "watcher": fingerprint_text(folder.public_key),
        "named": watcher.is_named,
        "copy": str(copy.path),
        "polls": polls,
        "forks": list(map(str, folder.forks())),
        "page_faults": page.findings,
    }
