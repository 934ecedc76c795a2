"""The voting page, at the size of a small phone."""

import base64
import json

from helpers.elections import command
from helpers.handsets import link_of, opening_in, scan
from helpers.societies import URL, Society, keyed_trial

from ballotmesh.apps.site.publication import publish
from ballotmesh.model.manifest import PlainBallot
from ballotmesh.protocol.roll.codes import new_code
from ballotmesh.protocol.tracking import tracking_words
from ballotmesh.roles.officer.count.decrypting import write_record
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.registrar import Registrar
from ballotmesh.suites.standard.reference import electionguard as eg


def library_accepts(record, name):
    def load(kind, path):
        return eg.serialize.from_file(kind, record / path)

    manifest = eg.manifest.InternalManifest(load(eg.manifest.Manifest, "manifest.json"))
    context = load(eg.election.CiphertextElectionContext, "context.json")
    ballot = load(eg.ballot.SubmittedBallot, name)
    return eg.ballot_validator.ballot_is_valid_for_election(ballot, manifest, context, True)


def test_the_compact_suite_from_a_letter_to_a_count(handset, tmp_path):
    with (
        keyed_trial(tmp_path, suite="p256") as trial,
        Registrar(tmp_path / "registrar") as registrar,
    ):
        society, scheme = Society(trial.election, registrar), trial.election.scheme
        society.issue()
        BallotBox(trial.election).open()
        with society.serving() as server:
            ada = handset(link_of(society, 1, server))
            ada.cast("Seán O'Neill", "Cy", "no")
            second = handset(ada.check_link)
            second.reads("This ballot was cast")
            assert second.texts("dd") == ["Seán O'Neill", "Cy", "Marks left unused: 1", "no"]
            _, nonce = opening_in(ada.check_link)

        ballot = scheme.read(trial.election.store.database.value("SELECT data FROM ballot_data"))
        again = scheme.encrypt(
            scheme.open(ballot, nonce), nonce, ballot.code_seed, ballot.timestamp
        )
        assert again.data == ballot.data
        society.vote(2, "sean")
        trial.close_and_approve()
        assert trial.count().totals["mayor"] == {"zoe": 0, "sean": 2}
        command("verify", write_record(trial.election))


def test_from_a_letter_to_a_count_over_the_mesh(handset, tmp_path):
    with keyed_trial(tmp_path, 3, 2) as trial, Registrar(tmp_path / "registrar") as registrar:
        society = Society(trial.election, registrar)
        society.issue()
        BallotBox(trial.election).open()
        with society.serving() as server:
            ada = handset((registrar.folder / "letters/letters-0001.html").as_uri())
            ada.open(scan(ada).replace(URL, server.url))
            ada.encrypt("Seán O'Neill")
            assert "#" not in ada.driver.current_url
            ada.press("Test this device instead")
            ada.press("Open this ballot as a test")
            ada.reaches("it was not cast")
            second = handset(scan(ada))
            second.reads("This was a test ballot")
            assert second.texts("dd") == ["Seán O'Neill", "Left blank", "Left blank"]

            ada.press("Mark my real ballot")
            ada.cast("Seán O'Neill", "Cy", "no")
            links = [ada.check_link]
            ada.press("Vote again")
            ada.reads("has been cast with this code already")
            ada.cast("Seán O'Neill", "Zoë Müller", "Ada", "Bo", "Cy", "yes")
            links.append(ada.check_link)
            (receipt := tmp_path / "receipt.json").write_bytes(ada.saved_receipt())
            second.open(links[1])
            second.reads("This ballot was cast")
            assert second.texts("dd") == ["Zoë Müller", "Ada", "Bo", "yes"]
            words = tracking_words(opening_in(links[1])[0])
            assert second.texts(".words li") == ada.texts(".words li") == words
            society.vote(2, "sean")

        code = society.letter(1)["voting_code"]
        secrets = [code, code.replace("-", "")]
        for _, nonce in map(opening_in, links):
            secrets += [nonce.hex(), base64.b64encode(nonce).decode()[:40]]
        assert sum(sent.path == "/api/ballot" for sent in ada.sent) == 3
        for sent in ada.sent + second.sent:
            told = f"{sent.path} {sent.asked} {sent.sent.decode('latin-1')}".lower()
            assert not any(secret.lower() in told for secret in secrets)

        trial.boards.switch_off(3)
        trial.close_and_approve()
        assert trial.count().totals == {
            "mayor": {"zoe": 1, "sean": 1},
            "council": {"ada": 1, "bo": 1, "cy": 0},
            "pier": {"yes": 1, "no": 0},
        }
        record = write_record(trial.election)
        assert "2 of 4 members" in publish(trial.election).index.read_text()
    roll = command("verify", record, "--json").json["roll"]
    assert (roll["remote"], roll["superseded"]) == (2, 1)
    assert command("receipt", receipt, record, "--json").json["fate"] == "counted"
    submitted = list((record / "submitted_ballots").iterdir())
    assert [library_accepts(record, path) for path in submitted] == [True] * 3


def test_a_typed_code_and_a_lost_answer(society, handset):
    with society.serving() as server:
        phone, letter = handset(server.url), society.letter(2)
        phone.reads(letter["key_fingerprint"])
        phone.press("My letter shows the same key", "Space")
        code = letter["voting_code"]
        for typed, answer in (
            (code[:-1], "this has 19"),
            (code[:-1] + "AB"[code[-1] == "A"], "typing mistake"),
            (new_code(), "not on the roll"),
            (code.lower().replace("-", " "), "Mark your ballot"),
        ):
            phone.fill("The code in your letter", typed)
            phone.press("Go on")
            phone.reads(answer)
        phone.encrypt("Zoë Müller", "Bo")

        phone.network.lose("/api/ballot", arrives=True, times=1)
        phone.press("Cast my ballot")
        phone.reads("did not answer")
        phone.network.alter("/api/ballot", {"signature": "AAAA"}, times=1)
        phone.press("Send it again")
        phone.reads("not signed by the ballot box")
        phone.press("Send it again")
        phone.reaches("Your ballot is cast")

        # Given the nonce, the tallier makes the same ballot, with contest data too.
        scheme, (ballot_code, nonce) = society.election.scheme, opening_in(phone.check_link)
        stored = scheme.read(server.box.recent_ballot(ballot_code)[0])
        marks = {"mayor": frozenset(["zoe"]), "council": frozenset(["bo"])}
        plain = PlainBallot(stored.id, "inland", marks)
        ours = scheme.encrypt(plain, nonce, stored.code_seed, stored.timestamp)
        expected = json.loads(ours.data)
        for contest in expected["contests"]:
            contest["extended_data"] = None
        assert json.loads(stored.data) == expected

        phone.press("Vote again")
        phone.encrypt()
        assert close_box(society.election).fields.cast == 1
        phone.press("Cast my ballot")
        phone.reaches("This ballot was NOT cast")
        phone.reads("Voting has closed. Your earlier ballot stands")


def test_a_server_with_another_key_is_told_nothing(society, handset):
    with society.serving() as server:
        phone = handset()
        phone.network.alter("/api/election", {"joint_key": "Ag=="})
        phone.open(link_of(society, 1, server))
        phone.reads("not the one in your letter")
    assert {sent.method for sent in phone.sent} == {"GET"}


def test_the_second_device_believes_neither_the_first_nor_the_server(society, handset):
    sealed, other = society.vote(2), society.vote(3)
    key = society.election.certificate.key_fingerprint[:20]

    with society.serving() as server:
        phone = handset()

        def check(nonce, verdict):
            packed = base64.urlsafe_b64encode(key + sealed.ballot.code + nonce).decode()
            phone.open(f"{server.url}#check={packed}")
            phone.reads(verdict)
            phone.reaches("The check failed")

        check(bytes(32), "its nonce is zero")
        check(other.nonce, "does not open")
        phone.network.alter("/api/check", {"ballot": base64.b64encode(other.ballot.data).decode()})
        check(other.nonce, "another tracking code")


def test_the_qr_code_scans_whatever_the_length_of_the_page_s_address(society, handset):
    drawing = """async (link) => {
      const { secondDevice } = await import("./second-device.js");
      document.querySelector("main").replaceChildren(secondDevice(link));
    }"""
    with society.serving() as server:
        phone = handset(server.url)
        phone.reaches("Enter your voting code")
        for length in (140, 231, 400):
            link = (URL + new_code() * 20)[:length]
            phone.run(drawing, link)
            assert scan(phone) == link


def test_a_browser_votes_with_no_relay_before_the_server(handset, society):
    """Relays ask for the page unpacked, which no browser does."""
    with society.serving() as server:
        ada = handset()
        ada.driver.get(link_of(society, 1, server))
        ada.cast("Seán O'Neill")
        packed = ada.run("""() => performance.getEntriesByType("navigation").map(
            (page) => page.encodedBodySize < page.decodedBodySize)""")
    assert packed == [True]
    assert ada.sent == []
