from elections import Trial, command, referendum

from ballotmesh.election import Election
from ballotmesh.fingerprints import fingerprint_text
from ballotmesh.manifest import Draft, DraftContest


def test_the_minutes_carry_the_boards_fingerprints_and_keep_names_as_text(tmp_path):
    contest = DraftContest("<script>alert(1)</script>", ["{{ 7 * 7 }}", "\u202eדנה"])
    manifest = Draft("A & <i>B", contests=[contest]).to_manifest()
    with Trial(tmp_path, 2, 2, manifest=manifest) as trial:
        trial.open()
        answer = command("minutes", trial.election.folder, "--json").json
        on_board = fingerprint_text(trial.status(1).key_fingerprint)
    page = (tmp_path / "election" / "minutes.html").read_text(encoding="utf-8")
    assert answer["key_fingerprint"] == on_board
    assert f'<code id="key">{on_board}</code>' in page
    for member in trial.terms.roster:
        assert f"{member.name}</bdi><br><code>{fingerprint_text(member.fingerprint)}" in page
    assert page.count('<td class="signature">') == 2
    assert "A &amp; &lt;i&gt;B" in page
    assert "<script" not in page
    assert "<bdi>{{ 7 * 7 }}</bdi>" in page
    assert "<bdi>\ufffdדנה</bdi>" in page


def test_there_are_no_minutes_without_a_key(tmp_path):
    Election.create(tmp_path, referendum()).close()
    assert "cannot write the minutes" in command("minutes", tmp_path, status=1).err
