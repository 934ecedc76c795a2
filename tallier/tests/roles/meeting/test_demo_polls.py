"""`demo --polls`, and the suite that a demo chooses."""

from pathlib import Path

from helpers.elections import command

from ballotmesh.suites.standard.record import format as standard_format


def test_the_election_is_held_again_under_one_panel(tmp_path):
    out = "--out", tmp_path / "record", "--json"
    demo = "demo", "--suite", "p256", "--guardians", 3, "--voters", 6, "--polls", 2, *out
    assert "needs 2" in command(*demo, "--missing", "1,3", status=1).err
    answer = command(*demo, "--missing", 1).json
    first, last = answer.pop("polls")
    assert answer == last
    assert (first["totals"], first["missing"], last["missing"]) == (last["totals"], [1], [1])
    assert Path(last["record"]) == tmp_path / "record"
    verified = [command("verify", p["record"], "--jobs", 1, "--json").json for p in (first, last)]
    assert [(v["poll"], v["totals"]) for v in verified] == [
        (1, last["totals"]),
        (2, last["totals"]),
    ]
    assert len({v["key_fingerprint"] for v in verified}) == 2
    assert command("verify", answer["site"], "--jobs", 1, "--json").json["valid"]
    assert "earlier run" in command(*demo).err
    assert "another election" in command(*demo, "--polls", 3, status=2).err


def test_a_ballot_too_large_for_a_standard_record_gets_p256_unless_told(tmp_path, monkeypatch):
    monkeypatch.setattr(standard_format, "MAX_JSON_BYTES", 1000)
    demo = "demo", "--guardians", 1, "--voters", 1, "--out"
    ran = command(*demo, tmp_path / "chosen", "--json")
    assert "uses the p256 suite" in ran.err
    assert "polls" not in ran.json
    assert not (tmp_path / "chosen/constants.json").exists()
    assert "--suite p256" in command(*demo, tmp_path / "told", "--suite", "standard", status=2).err
