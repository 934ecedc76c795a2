import pytest
from helpers.elections import Trial, command, referendum
from helpers.host_boards import wait_until
from helpers.manifest_documents import load_document, town_document

from ballotmesh.boards import LastStatus
from ballotmesh.model.manifest import Draft, DraftContest
from ballotmesh.protocol import Member, Terms
from ballotmesh.protocol.judge import Verdict
from ballotmesh.protocol.wire import pb
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.key.chartering import propose, require_unsurprising, restart
from ballotmesh.support.errors import BallotmeshError, InputError

ROSTER = tuple(Member(f"Holder {n}", bytes([n]) * 32) for n in range(1, 17))
ANOTHER_CHARTER = b"x" * 32


@pytest.fixture
def election(tmp_path):
    with Election.create(tmp_path / "election", referendum()) as election:
        yield election


def last_status(member, stage, charter_digest=ANOTHER_CHARTER, *, healthy=True):
    health = pb.Health(self_test_passed=healthy)
    status = pb.Status(
        name=member.name, identity_key=member.identity_key, stage=stage, title="Old", health=health
    )
    return LastStatus(status, charter_digest, 0)


def test_a_board_with_a_live_key_is_refused_until_it_is_wiped(tmp_path, election):
    with Trial(tmp_path / "first", 1, 1) as trial:
        board = "--port", trial.boards.port(0), "--guardian", "Board 01"
        trial.approve_charter()
        wait_until(lambda: trial.status(1).stage == pb.STAGE_LIVE)

        first = "charter", trial.election.folder, *board
        assert command(*first, "--json").json["attempt"] == 1
        assert "`ballotmesh ceremony` collects" in command(*first, "--suite", "p256", status=1).err

        refusal = command("charter", election.folder, *board, status=1).err
        assert 'Board 01 holds the key of "Village Hall". Once that is over' in refusal
        assert election.phase is Phase.SETUP
        command("wipe", "--port", trial.boards.port(1), "--confirm", "Village Hall")
        assert "New roof?" in command("charter", election.folder, *board).out


@pytest.mark.parametrize(
    ("stage", "healthy", "cause"),
    [
        (pb.STAGE_LOCKED, True, "has begun its count"),
        (pb.STAGE_CONFIRMED, True, "has confirmed the key"),
        (pb.STAGE_DAMAGED, True, "damaged key store"),
        (pb.STAGE_IDLE, False, "failed its self-test"),
    ],
)
def test_a_board_that_cannot_serve_matters_only_if_it_is_chosen(election, stage, healthy, cause):
    seen = [
        last_status(ROSTER[0], pb.STAGE_CEREMONY),
        last_status(ROSTER[1], stage, healthy=healthy),
    ]
    with pytest.raises(BallotmeshError, match=f"them:\n  Holder 2 .*{cause}"):
        propose(election, Terms(ROSTER[:2], 1), seen)
    assert propose(election, Terms(ROSTER[:1], 1), seen).exists()


def test_a_key_confirmed_in_an_earlier_attempt_is_no_obstacle(election):
    propose(election, Terms(ROSTER[:3], 2))
    seen = [last_status(ROSTER[0], pb.STAGE_CONFIRMED, election.charter.digest)]
    restart(election)
    propose(election, Terms(ROSTER[:2], 2), seen)
    assert election.charter.attempt == 3


def test_whoever_answers_neither_drops_a_silent_guardian_nor_keeps_a_cheat(election):
    propose(election, Terms(ROSTER[:3], 2))
    with pytest.raises(BallotmeshError, match=r"no answer from guardian 3 \(Holder 3\)"):
        require_unsurprising(election, ROSTER[:2])
    require_unsurprising(election, ROSTER[1:4])
    charter = election.charter
    election.void_attempt(charter, charter.offer, Verdict((3,), True, "dealt badly"))
    with pytest.raises(BallotmeshError, match="cheating by guardian 3"):
        require_unsurprising(election, ROSTER[:4])
    require_unsurprising(election, ROSTER[:2])


def test_terms_whose_result_could_not_be_verified_are_refused_at_a_restart_too(tmp_path):
    contests = [DraftContest("Council", [f"Candidate {n}" for n in range(1000)])]
    with Election.create(tmp_path, Draft("City", contests=contests).to_manifest()) as election:
        with pytest.raises(InputError, match="could not be verified"):
            propose(election, Terms(ROSTER, 9))
        propose(election, Terms(ROSTER, 16))
        assert "--suite p256" in command("restart", tmp_path, "--quorum", 9, status=2).err
        propose(election, Terms(ROSTER, 9, suite="p256"))
        assert election.charter.attempt == 2


def test_the_times_and_a_past_end_are_shown_from_init_to_open(tmp_path):
    dates = {"start_date": "2020-05-24T08:00:00Z", "end_date": "2020-05-24T20:00:00Z"}
    manifest = load_document(tmp_path, town_document() | dates)
    with Trial(tmp_path, 1, 1, manifest=manifest) as trial:
        folder, root = trial.election.folder, trial.boards.port(0)
        runs = [
            command("init", folder, tmp_path / "manifest.json"),
            command("charter", folder, "--port", root, "--guardian", "Board 01"),
        ]
        trial.approve_charter()
        trial.ceremony()
    for ran in (*runs, command("open", folder)):
        assert "Closes: " in ran.out
        assert "Ballot style inland: Mayor; Council\n" in ran.out
        assert "Warning: The closing time has already passed" in ran.err
    assert "already passed" in command("open", folder, "--json").json["warnings"][0]
