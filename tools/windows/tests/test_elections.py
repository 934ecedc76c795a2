"""Whole elections by the Windows wheel's commands. The boards are Linux processes."""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.request import urlopen

import pytest
from helpers.coded_societies import send
from helpers.mail_servers import mail_provider
from helpers.phones import Phone, read_mailing
from tools.windows.tests.wine import BALLOTMESH, ENVIRONMENT, PROJECT, Computer, plug_in

from ballotmesh.apps.cli.registrar.mail import PASSWORD_VARIABLE
from ballotmesh.apps.rehearsal import HostMesh
from ballotmesh.apps.server.app import page_files
from ballotmesh.roles.officer.election import Election

EXAMPLES = PROJECT / "examples"
MOTION = 'title = "Ślub 会"\n[[contests]]\nname = "Chair"\ncandidates = ["Zoë", "Łukasz"]\n'
MEMBERS = (
    "Member no.,Name,Email,Language\r\n"
    "1,Ada Lund,,\r\n2,Bożena Ek,bo@club.example,Français\r\n3,Cy Holm,,\r\n"
)


@pytest.fixture
def ports(tmp_path):
    """A root's and two guardians'. Those from COM10 on need another form of name."""
    with HostMesh(tmp_path / "boards", 2) as boards:
        yield [plug_in(boards.port(index), number) for index, number in enumerate((70, 8, 71))]


def enrol(officer, ports, names):
    officer.say("enroll", "--root", "--port", ports[0])
    holders = [Computer(officer.folder.with_name(name)) for name in names]
    for holder, name, port in zip(holders, names, ports[1:], strict=False):
        shutil.copy(officer.folder / "mesh.json", holder.folder)
        assert name in holder.say("enroll", "--guardian", name, "--port", port)
    return holders


def vote_in_booth(computer, member):
    code, files = "sesame\r", (r"office\public-election.json", "--ballots", "hall.ballots")
    with computer.at_console("booth", *files, "--registrar", "office") as booth:
        for shown, keys in (
            ("SET UP THE BOOTH", code),
            ("once more", code),
            ("LOCKED", code),
            ("number or name:", f"{member}\r"),
            ("Enter releases", "\r"),
            ("MARK YOUR BALLOT", " n"),
            ("CHECK YOUR BALLOT", "\r"),
            ("NOT CAST YET", "c"),
            ("YOUR BALLOT IS CAST", "f"),
            ("LOCKED", code),
            ("number or name:", "\x11"),
        ):
            booth.await_text(shown)
            booth.type(keys)
        booth.await_exit()


def verified_on_linux(record):
    command = [sys.executable, "-m", "ballotmesh", "verify", record, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_holders_mix_and_approve_a_ranked_election(computer, ports):
    officer, root = computer, ("--port", ports[0])
    holders = enrol(officer, ports, ["Zoë", "Łukasz"])
    for name in ("ranked.toml", "ranked.csv"):
        shutil.copy(EXAMPLES / name, officer.folder)
    officer.say("doctor", "--expect", 2, *root)
    officer.say("init", "the vote", "ranked.toml")
    assert '"the vote"' in officer.say("charter", "the vote", "--quorum", 2, *root)
    with ExitStack() as stack:
        consoles = [
            stack.enter_context(holder.at_console("attend", "kept", "--port", port))
            for holder, port in zip(holders, ports[1:], strict=True)
        ]

        def while_holders_approve(*words):
            with officer.started(BALLOTMESH, *words, *root, "--json") as command:
                for console in consoles:
                    console.await_text('type "approve"')
                    console.type("appx\x7frove\r")
                answer, errors = command.communicate()
            assert command.returncode == 0, errors
            return json.loads(answer)

        while_holders_approve("ceremony", "the vote")
        officer.say("open", "the vote")
        officer.say("cast", "the vote", "ranked.csv")
        officer.say("backup", "the vote", "vote.backup")
        officer.say("close", "the vote", "--confirm", "close")
        assert sorted(while_holders_approve("count", "the vote")["mix"]["mixers"]) == [1, 2]
        for console in consoles:
            console.await_text("record.zip")
            console.type("end\r")
            console.await_exit()

    officer.say("publish", "the vote")
    officer.say("publish", "the vote")
    assert "Zoë Brandt" in officer.say("results", "the vote")
    assert "Auszählung" in (officer.folder / "the vote/published/index-de.html").read_text()
    [kept] = holders[0].folder.glob("kept/*/record.zip")
    on_windows = officer.ask("verify", r"the vote\published\record", "--export-shuffles", "mixes")
    assert on_windows["valid"] and on_windows["cast"] == 10
    for record in (kept, officer.folder / "the vote/published/record.zip"):
        assert verified_on_linux(record)["outcomes"] == on_windows["outcomes"]
    officer.say("restore", "vote.backup", "again")
    officer.say("recover", f"Z:{kept}", "again", *root)


def test_members_vote_remotely_and_in_a_booth(computer, ports, monkeypatch):
    root, guardian = ("--port", ports[0]), ("--port", ports[1])
    [holder] = enrol(computer, ports, ["Ann"])
    (computer.folder / "vote.toml").write_text(MOTION, "utf-8-sig", newline="\r\n")
    (computer.folder / "members.csv").write_bytes(MEMBERS.encode("utf-16"))
    computer.say("registrar", "init", "office")
    computer.say("init", "vote", "vote.toml")
    terms = "--quorum", 1, "--fewest-ballots", 1, "--registrar", r"office\registrar.json"
    computer.say("charter", "vote", *terms, "--return-codes", *root)
    holder.say("guardian", f"Z:{computer.folder}/vote/charter.json", *guardian, typed="approve\r\n")
    computer.say("ceremony", "vote", *root)
    public, url = r"vote\public-election.json", ("--url", "https://vote.example.org/")
    computer.say("credentials", "office", public, "members.csv", *url, "--contact", "the office")
    computer.say("roll", "vote", r"office\roll.jsonl")
    computer.say("open", "vote")
    with mail_provider(computer.folder) as provider:
        monkeypatch.setitem(ENVIRONMENT, PASSWORD_VARIABLE, provider.password)
        computer.say("registrar", "mail", "test", "office", *provider.flags)
        computer.say("registrar", "mail", "letters", "office")
    letter = provider.messages("bo@club.example")[0].get_content()
    assert "Bożena" in letter and "code de vote" in letter

    shutil.copytree(computer.folder / "vote", computer.folder.with_name("copy"))
    with (
        Election(computer.folder.with_name("copy")) as copy,
        computer.started(BALLOTMESH, "serve", "vote", "--port", 0, "--json") as serving,
    ):
        server = SimpleNamespace(url=json.loads(serving.stdout.readline())["url"])
        # A watcher on another system must find the same page.
        for file in page_files():
            with urlopen(server.url + file.route) as page:
                assert page.read() == file.content
                assert file.media_type in page.headers["Content-Type"]
        [contest], [style] = copy.manifest.contests, copy.manifest.styles
        marks = {contest.id: frozenset([contest.selections[1].id])}
        for letter in list(read_mailing(computer.folder / "office/letters"))[:2]:
            phone = Phone(copy.scheme, copy.certificate, letter["voting_code"])
            assert send(server, phone.seal(style, marks, 1))["return_codes"]["sealed"]
        vote_in_booth(computer, "3")
        computer.say("roll", "vote", r"office\roll.jsonl")
        computer.say("cast", "vote", "hall.ballots")
        computer.say("watch", server.url, "office", "--once")
        port = server.url.rstrip("/").rpartition(":")[2]
        assert "cannot listen" in computer.say("serve", "vote", "--port", port, status=1)
        computer.say("close", "vote", "--confirm", "close")

    box, heads = f"Z:{computer.folder}/vote/ballot-box.zip", f"Z:{computer.folder}/office/watcher"
    holder.say("guardian", box, "--heads", heads, *guardian, "--confirm", "approve")
    computer.say("count", "vote", *root)
    computer.say("publish", "vote")
    assert computer.ask("verify", r"vote\published\record.zip", "--jobs", 2)["cast"] == 3
    assert verified_on_linux(computer.folder / "vote/published/record")["valid"]
