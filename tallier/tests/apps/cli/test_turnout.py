"""Ballots that do not count, as the holders, the officer and the public are told of them."""

from helpers.booths import admit, booth_on, encrypt
from helpers.elections import Trial, command

from ballotmesh.roles.booth import FolderStore
from ballotmesh.roles.holder import audit_box, describe_audit
from ballotmesh.roles.officer.polling.closing import pack_box


def test_everyone_is_told_of_each_challenge_and_of_a_withdrawn_batch(tmp_path):
    sheet = tmp_path / "wrong.csv"
    sheet.write_text("New roof?\nNo\nNo\n")
    with Trial(tmp_path, 1, 1, most_challenged=1, suite="p256") as trial:
        election = trial.open().election
        folder, booth = election.folder, booth_on(FolderStore(election, "hall"))
        admit(booth)
        for _ in range(3):
            encrypt(booth)
            booth.challenge()
        command("cast", folder, sheet)
        command("withdraw", folder, "1", "--confirm", "withdraw")
        trial.cast(0)
        trial.close_and_approve()
        audit = audit_box(pack_box(election), election.certificate.key_fingerprint, jobs=1)
        trial.count()
    command("publish", folder)
    told_holder, told_officer = " ".join(describe_audit(audit)), command("results", folder).out
    front, challenged = (
        " ".join((folder / "published" / name).read_text().split())
        for name in ("index.html", "challenged.html")
    )

    assert "Voters challenged 3 ballots" in told_holder
    assert "would decrypt 1 of those. 2 more are published" in told_holder
    assert "1 cast, 3 challenged" in told_officer
    assert "decrypted 1 of the 3 challenged" in told_officer
    assert command("results", folder, "--json").json["challenged"] == 3
    assert "Challenged, and so not counted: 3." in front
    assert "Challenged: 3 ballots. The guardians decrypted 1 of them." in challenged

    for shown in (told_holder, front):
        assert "then withdrew: 1. Their ballots, 2 in all" in shown
    assert "withdrawn by the officer, and not counted: 2." in told_officer
