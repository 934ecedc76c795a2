"""An honest page is offered a poll that is not the panel's, or a ballot goes to another poll."""

import dataclasses
import hashlib
import re

import pytest
from helpers.halls import empty_hall
from helpers.handsets import Handset
from helpers.known_meetings import signer_of

from ballotmesh.model.manifest import motion_manifest
from ballotmesh.protocol import PollRules
from ballotmesh.protocol.wire import open_envelope, pb, seal
from ballotmesh.protocol.wire.digests import charter_bytes, charter_digest, key_fingerprint
from ballotmesh.support.documents import to_base64

STRANGER = 99
UNSIGNED = "guardians did not sign its key"
OTHER_WORDING = motion_manifest("That we dissolve the society.").file_bytes


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    """A poll needs four of its six guardians for a majority, and three to spare one."""
    with empty_hall(tmp_path_factory.mktemp("hall"), 6, 2, rules=PollRules(2)) as hall:
        hall.issue()
        hall.move(), hall.move()
        yield hall


@dataclasses.dataclass
class Forgery:
    """Poll 1, to be changed. Whoever is on its roster then signs it, even a real guardian."""

    charter: pb.Charter
    confirm: pb.Confirm
    manifest: bytes
    # The number that the server lists it under.
    number: int = 1

    @classmethod
    def of(cls, poll):
        confirm = next(one for one in poll.certificate.entries if one.kind == "confirm")
        forgery = cls(pb.Charter(), pb.Confirm(), poll.manifest.file_bytes)
        forgery.charter.CopyFrom(poll.charter.offer.message.offer)
        forgery.confirm.CopyFrom(confirm.message.confirm)
        return forgery

    def described(self):
        digest, guardians = charter_digest(self.charter), []
        live = pb.Live(key_fingerprint=key_fingerprint(digest, self.confirm))
        signers = {one.public_key: one for one in map(signer_of, (*range(1, 7), STRANGER))}
        for member in self.charter.roster:
            message = pb.Message(charter=digest, sender=member.number, live=live)
            signature = open_envelope(seal(message, signers[member.identity_key])).signature
            guardians.append(
                {"panel_number": member.panel_number, "signature": to_base64(signature)}
            )
        return {
            "charter": to_base64(charter_bytes(self.charter)),
            "joint_key": to_base64(self.confirm.joint_key),
            "manifest": to_base64(self.manifest),
            "guardians": guardians,
        }


def offered(hall, browser, changes, number=1):
    """What a member's page says when those members of poll 1's description are changed."""
    description = hall.ask("polls/1")[1] | changes
    agenda = hall.ask("agenda")[1] | {"polls": [{"number": number, "state": "open"}]}
    with Handset(browser) as phone:
        phone.network.answer("/api/agenda", agenda)
        phone.network.answer(f"/api/polls/{number}", description)
        phone.open(hall.link(1))
        verdict = re.compile("Do not trust|Mark your ballot|stopped|cannot")
        phone.shows("h1", verdict)
        return phone.texts("main")[0]


def ballots_from(phone):
    return [sent for sent in phone.sent if sent.path.endswith("/ballot")]


def change_the_quorum(forgery):
    forgery.charter.quorum = 1


def change_the_registrar(forgery):
    forgery.charter.registrar_key = signer_of(STRANGER).public_key


def seat_a_stranger(forgery):
    forgery.charter.roster[0].identity_key = signer_of(STRANGER).public_key


def seat_a_member_twice(forgery):
    forgery.charter.roster[1].CopyFrom(forgery.charter.roster[0])
    forgery.charter.roster[1].number = 2


def seat_only_half(forgery):
    del forgery.charter.roster[3:]


def take_another_panel_s(forgery):
    forgery.charter.panel_digest = hashlib.sha256(b"last year").digest()


def show_another_number(forgery):
    forgery.number = 2


def go_past_the_last_number(forgery):
    forgery.number = forgery.charter.poll = 3


@pytest.mark.parametrize(
    ("cheat", "cause"),
    [
        pytest.param(cheat, cause, id=cheat.__name__)
        for cheat, cause in (
            (change_the_quorum, "terms are not the meeting's"),
            (change_the_registrar, "terms are not the meeting's"),
            (seat_a_stranger, "guardians are not this meeting's"),
            (seat_a_member_twice, "guardians are not this meeting's"),
            (seat_only_half, "too few guardians"),
            (take_another_panel_s, UNSIGNED),
            (show_another_number, UNSIGNED),
            (go_past_the_last_number, "so many polls"),
        )
    ],
)
def test_a_signed_poll_that_no_board_would_join_is_refused(hall, browser, cheat, cause):
    cheat(forgery := Forgery.of(hall.meeting.election(1)))
    assert cause in offered(hall, browser, forgery.described(), forgery.number)


def test_the_forger_s_poll_is_taken_when_it_keeps_the_rules(hall, browser):
    forgery = Forgery.of(hall.meeting.election(1))
    del forgery.charter.roster[4:]
    assert "That we adjourn" in offered(hall, browser, forgery.described())


def test_a_poll_with_no_guardian_to_spare_is_refused(browser, tmp_path):
    with empty_hall(tmp_path, 3, 2) as hall:
        hall.issue()
        forgery = Forgery.of(hall.move())
        del forgery.charter.roster[2:]
        assert "too few guardians" in offered(hall, browser, forgery.described())


def test_a_poll_with_the_server_s_own_key_is_refused(hall, browser):
    own = {"joint_key": hall.ask("polls/2")[1]["joint_key"]}
    assert UNSIGNED in offered(hall, browser, own)


def test_a_key_that_comes_with_the_panel_is_never_used(hall, browser):
    """Nobody signs the rest of the panel's description. The true box takes only its own key's."""
    other = hall.ask("polls/2")[1]
    panel = hall.ask("election")[1] | {name: other[name] for name in ("joint_key", "extended_hash")}
    with Handset(browser) as phone:
        phone.network.answer("/api/election", panel)
        phone.open(hall.link(3))
        phone.reaches("Choose a ballot")
        phone.press("Poll 1: your own ballot")
        phone.encrypt("For")
        phone.press("Cast my ballot")
        assert phone.until(lambda: [one.status for one in ballots_from(phone) if one.status]) == [
            200
        ]


def test_a_cast_ballot_never_gets_the_counter_of_a_test(hall, browser):
    """The officer could withhold it, and its receipt would pass for that of a test."""
    place = hall.ask("polls/1/voter", hall.question(4))[1]
    place["ballots"][0]["cast"] = -1
    with Handset(browser) as phone:
        phone.open(hall.link(4))
        phone.reaches("Choose a ballot")
        phone.network.answer("/api/polls/1/voter", place)
        phone.press("Poll 1: your own ballot")
        phone.encrypt("For")
        phone.press("Cast my ballot")
        phone.shows("h1", re.compile("^(?!.*(Encrypted, but|Sending))"))
        assert ballots_from(phone) == []
        assert "impossible number of earlier ballots" in phone.texts("main")[0]


def test_a_poll_with_changed_wording_is_refused(hall, browser):
    assert "wording is not" in offered(hall, browser, {"manifest": to_base64(OTHER_WORDING)})
    forgery = Forgery.of(hall.meeting.election(1))
    forgery.manifest = OTHER_WORDING
    forgery.charter.manifest_digest = hashlib.sha256(OTHER_WORDING).digest()
    changes = forgery.described()
    del changes["guardians"]
    assert UNSIGNED in offered(hall, browser, changes)


def test_another_panel_is_told_nothing(hall, browser, tmp_path):
    with empty_hall(tmp_path) as other, Handset(browser) as phone:
        phone.open(hall.link(1).replace(hall.server.url, other.server.url))
        phone.find("main form, .bad")
        assert "not the one in your letter" in phone.texts("main")[0]
        assert {sent.method for sent in phone.sent} == {"GET"}


def test_a_ballot_sent_to_another_poll_is_refused(hall):
    """The two polls have the same wording."""
    first, second = (hall.seal(2, hall.meeting.election(number)) for number in (1, 2))
    assert hall.post(2, first.submission) == (403, "wrong-signature")
    resigned = hall.phone(2, hall.meeting.election(2)).sign(first.ballot, first.nonce, 1)
    assert hall.post(2, resigned.submission) == (422, "invalid-ballot")
    assert (hall.post(1, first.submission)[0], hall.post(2, second.submission)[0]) == (200, 200)
    assert hall.post(2, first.submission)[0] == 409
