"""Rankings and written names on the voting page, against the tallier's own code."""

import random
import shutil

import pytest
from helpers.answers import KINDS, contest_of, random_answer
from helpers.halls import empty_hall
from helpers.handsets import link_of, opening_in
from helpers.societies import Society, keyed_trial
from helpers.unions import UNION, answer_of, union_manifest

from ballotmesh.apps.server.description import describe_style
from ballotmesh.groups.p256.embedding import embed, extract
from ballotmesh.model.answers import Answer, WrittenName
from ballotmesh.model.manifest import PlainBallot, Style
from ballotmesh.model.packing import pack_answer, unpack_answer
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.registrar import Registrar

SENATORS = [f"Senator {number}" for number in range(1, 100)] + ["Zoë Müller"]
SENATE = f'[[contests]]\nname = "Senate"\nmethod = "meek-stv"\nseats = 5\ncandidates = {SENATORS}'
MANIFEST = union_manifest(UNION + SENATE)
HOSTILE = '<img src=x onerror="throw 1">'


@pytest.fixture(scope="module")
def keyed_union(tmp_path_factory):
    folder = tmp_path_factory.mktemp("union")
    with keyed_trial(folder, manifest=MANIFEST, suite="p256"):
        return folder


@pytest.fixture
def union(keyed_union, tmp_path):
    for name in ("election", "registrar"):
        shutil.copytree(keyed_union / name, tmp_path / name)
    with Election(tmp_path / "election") as election, Registrar(tmp_path / "registrar") as office:
        society = Society(election, office)
        society.issue("Name\nAda Lund\nBo Ek\n")
        BallotBox(election).open()
        with society.serving() as server:
            yield society, server


class Field:
    """One contest, as a screen reader finds its parts."""

    def __init__(self, phone, name):
        self.phone, self.group = phone, phone.named("fieldset", name)

    def box(self, name):
        return self.phone.named("[type=checkbox]", name, self.group)

    def choose(self, *names):
        for name in names:
            self.phone.tap(self.box(name))

    def fill(self, label, text):
        self.phone.fill(label, text, self.group)

    def write(self, name):
        self.fill("Write in another name", name)
        self.phone.key("Enter")

    def says(self, role):
        [text] = self.phone.values(f"[role={role}]", "textContent", self.group)
        return text.replace("\xa0", " ")

    def press(self, name, key="Enter"):
        self.phone.press(name, key, self.group)


def stored(election, link):
    code, nonce = opening_in(link)
    scheme, database = election.scheme, election.store.database
    ballots = (scheme.read(data) for (data,) in database.rows("SELECT data FROM ballot_data"))
    ballot = next(ballot for ballot in ballots if ballot.code == code)
    opened = scheme.open(ballot, nonce)
    assert scheme.encrypt(opened, nonce, ballot.code_seed, ballot.timestamp).data == ballot.data
    return [opened.answers[contest.id] for contest in MANIFEST.mixed_contests]


def meant(*texts):
    return list(map(answer_of, MANIFEST.mixed_contests, texts))


def test_a_voter_ranks_writes_in_tests_casts_and_votes_again(union, handset):
    society, server = union
    ada = handset(link_of(society, 1, server))
    ada.reaches("Mark your ballot")
    council, logo, editors, senate = (Field(ada, one.name) for one in MANIFEST.mixed_contests)
    council.choose("Cy", "Bo", "Ann", "Bo")
    assert council.says("status") == "Bo is no longer chosen."
    council.write(f"  {HOSTILE} ")
    council.write("wu,  ed")
    assert council.says("status") == "Wu, Ed is your preference 4."
    assert council.box("Ann preference 2").is_selected()
    council.press("Change the order")
    council.press("Move Wu, Ed up")
    ada.key("Enter")
    council.fill("Preference for Cy", "9")
    ada.key("Enter")

    logo.choose("Elk", "Owl", "Fox")
    logo.press("Change the order")
    logo.press("Owl: equal with the one above", "Space")

    editors.write("x" * 61)
    assert "at most 60 characters" in editors.says("alert")
    editors.write("𠮷田 葛\U000e0100")
    editors.choose("Gus", "Flo")
    assert editors.says("alert") == "You have chosen 2. Unmark one first."

    senate.fill("Find a name", "zoe m")
    assert len(ada.all("[type=checkbox]", within=senate.group)) == 1
    senate.choose("Zoë")

    editors.fill("Write in another name", "Never added")
    ada.press("Review my choices")
    assert ada.texts("h1") == ["Mark your ballot"]
    editors.fill("Write in another name", "")
    ada.press("For", "Space")
    ada.press("Review my choices")
    ada.reaches("Review: not cast yet")
    reviewed = ada.texts("dd")
    assert [line.replace("\xa0", " ") for line in reviewed] == [
        *("1. Wu, Ed", "2. Ann", f"3. {HOSTILE} (written in)", "4. Cy", "Not ranked: 2"),
        *("1. Elk", "1. Owl", "2. Fox", "For", "𠮷田 葛\U000e0100 (written in)", "Gus"),
        *("1. Zoë Müller", "Not ranked: 99"),
    ]
    ada.press("Change my choices")
    ada.reaches("Mark your ballot")
    assert (
        Field(ada, MANIFEST.mixed_contests[0].name).box("(written in) preference 3").is_selected()
    )
    ada.cast()
    assert stored(society.election, ada.check_link) == meant(
        f"Wu, Ed > Ann > {HOSTILE} > Cy", "Elk = Owl > Fox", "Gus = 𠮷田 葛\U000e0100", "Zoë Müller"
    )
    second = handset(ada.check_link)
    second.reads("This ballot was cast")
    assert sorted(second.texts("dd")) == sorted(reviewed)

    ada.press("Vote again")
    ada.encrypt("Re-open nominations")
    ada.press("Test this device instead")
    ada.press("Open this ballot as a test")
    ada.reaches("it was not cast")
    assert stored(society.election, ada.check_link) == meant("Re-open nominations", "", "", "")
    ada.press("Mark my real ballot")
    ada.cast("Bo")
    assert stored(society.election, ada.check_link) == meant("Bo", "", "", "")


def test_a_member_ranks_in_a_meeting(tmp_path, handset):
    with empty_hall(tmp_path) as hall:
        hall.issue("Name,Group\nAda Lund,East plots\nBo Ek,West plots\n")
        poll = hall.meeting.open(MANIFEST)
        ada = handset(hall.link(1))
        ada.reaches("Poll 1: Mark your ballot")
        Field(ada, "Editors").write("Di Wu")
        ada.run("() => every('h1')[0].focus()")
        ada.cast("Cy", "Ann", "Senator 42")
        assert stored(poll, ada.check_link) == meant("Cy > Ann", "", "Di Wu", "Senator 42")


def test_a_second_device_shows_rubbish_as_spoiled(union, handset):
    society, server = union
    scheme = society.election.scheme
    plain, nonce = PlainBallot("remote-1", "everyone", {}, {"logo": None}), scheme.new_nonce()
    certificate = society.election.certificate.context
    shown = handset(server.url).run(
        """async ([data, nonce, key, hash, style]) => {
          const [{ fromHex }, { suiteFor }, { choicesList }] = await Promise.all(
            ["./bytes.js", "./suites/p256.js", "./screen.js"].map((name) => import(name)));
          const suite = suiteFor({jointKey: fromHex(key), extendedHash: fromHex(hash)});
          const opened = await suite.open(fromHex(data), style, BigInt(`0x${nonce}`), () => {});
          return [...choicesList(style, opened).querySelectorAll("dd")].map((dd) => dd.innerText);
        }""",
        [
            *map(bytes.hex, (scheme.encrypt(plain, nonce, bytes(32), 0).data, nonce)),
            *map(bytes.hex, (certificate.joint_key, certificate.extended_hash)),
            describe_style(MANIFEST.styles["everyone"]),
        ],
    )
    assert [text.split(":")[0] for text in shown] == ["Left blank", "Spoiled", *["Left blank"] * 3]


READING = """async ([contest, cases]) => {
  const modules = ["./bytes.js", "./answers.js", "./suites/p256-points.js", "./libraries/p256.js"];
  const [{ fromHex, toHex }, answers, { embed, extract }, { Point }] = await Promise.all(
    modules.map((name) => import(name)));
  return cases.map((points) => {
    const packed = extract(points.map((one) => Point.fromBytes(fromHex(one))),
      answers.answerSize(contest));
    const answer = packed && answers.unpackAnswer(contest, packed);
    if (!answer) return null;
    const again = embed(answers.packAnswer(contest, answer)).map((p) => toHex(p.toBytes(true)));
    return { answer, again };
  });
}"""


def as_answer(contest, entries):
    ranks = []
    for entry in entries:
        choice = entry.get("id") or WrittenName(entry["name"])
        is_level = ranks and (entry["isLevel"] or not contest.is_ranked)
        ranks.append(ranks.pop() | {choice} if is_level else frozenset([choice]))
    return Answer(tuple(ranks))


def test_the_page_and_the_tallier_pack_alike_and_spoil_the_same_votes(union, handset):
    page, chance, spoiled = handset(union[1].url), random.Random(2), 0
    for method, count, terms in KINDS:
        contest, cases = contest_of(method, count, **terms), []
        for _ in range(8):
            packed = bytearray(pack_answer(contest, random_answer(contest, chance)))
            cases.append(embed(bytes(packed)))
            packed[chance.randrange(len(packed))] ^= 1 << chance.randrange(8)
            cases.append(embed(bytes(packed)))
        cases.append([b"\3" + point[1:] for point in cases[0]])
        [described] = describe_style(Style("all", (contest,)))["contests"]
        in_hex = [list(map(bytes.hex, points)) for points in cases]
        for points, read in zip(cases, page.run(READING, [described, in_hex]), strict=True):
            data = extract(b"".join(points), len(packed))
            expected = data and unpack_answer(contest, data)
            assert (read and as_answer(contest, read["answer"])) == expected
            assert read is None or read["again"] == list(map(bytes.hex, points))
            spoiled += read is None
    assert spoiled > 2 * len(KINDS)
