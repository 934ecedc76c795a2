"""A counted election with awkward names, a tie, and a ballot of every fate."""

from helpers.booths import admit, booth_on, encrypt, vote
from helpers.elections import Trial

from ballotmesh.model.manifest import Draft, DraftContest, PlainBallot
from ballotmesh.roles.booth import FolderStore
from ballotmesh.roles.officer.polling.box import BallotBox, new_device
from ballotmesh.suites import BallotState

TITLE = "</title><i>Rowing</i> & {{ 7*7 }} Club"
MARKUP = "<img src=x onerror=alert(1)>"
FORMULA = '=HYPERLINK("x";"y")'
HEBREW = "שרה כהן"
LONG = "Wolfeschlegelsteinhausenbergerdorff" * 3


def count_election(folder):
    """Returns the election's folder, and a ballot's code for each fate."""
    contests = [
        DraftContest("Chair", [MARKUP, HEBREW, FORMULA, LONG], seats=2),
        DraftContest("@Buy a boat?", ["Yes", "No"]),
    ]
    manifest = Draft(TITLE, contests=contests).to_manifest()
    with Trial(folder, 3, 2, manifest=manifest, most_challenged=1) as trial:
        election = trial.open().election
        booth, codes = booth_on(FolderStore(election, "hall")), {}
        codes["counted"] = vote(booth, 0)
        admit(booth)
        for fate, choice in (("challenged", 1), ("past the charter", 0)):
            codes[fate] = encrypt(booth, choice)
            booth.challenge()
        codes["absent"] = encrypt(booth)
        trial.cast(0, 0, 1, 2)

        box, scheme = BallotBox(election), election.scheme
        codes["left-out"] = scheme.first_code_seed(new_device("lost"))
        plain = PlainBallot("spoiled", next(iter(manifest.styles)), {})
        spoiled = scheme.encrypt(plain, scheme.new_nonce(), codes["left-out"], 1)
        box.declare_break(codes["left-out"])
        box.deposit(spoiled, BallotState.WITHHELD, "a device")
        codes["withheld"] = spoiled.code

        trial.boards.switch_off(3)
        trial.close_and_approve()
        trial.count()
    return election.folder, codes
