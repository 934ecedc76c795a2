import subprocess
from pathlib import Path

from helpers.elections import Trial, command, referendum
from helpers.manifest_documents import load_document, text, town_document
from helpers.time_zones import computer_in

from ballotmesh.model.manifest import Draft, DraftContest
from ballotmesh.protocol.roll.wording import registrar_fingerprint
from ballotmesh.protocol.wire import Signer
from ballotmesh.roles.officer.election import Election
from ballotmesh.support.fingerprints import fingerprint_text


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


def test_each_printed_page_has_the_title_the_key_and_its_number(tmp_path, printer):
    document = town_document()
    motion = {"ballot_subtitle": text("Whereas the pier is old. " * 400)}
    document["contests"][2] |= motion
    registrar_key = Signer(bytes(32)).public_key
    manifest = load_document(tmp_path, document)
    with Trial(tmp_path, 1, 1, manifest=manifest, registrar_key=registrar_key) as trial:
        trial.approve_charter()
        trial.ceremony()
        with computer_in("Europe/Berlin"):
            answer = command("minutes", trial.election.folder, "--json").json
    (tmp_path / "minutes.pdf").write_bytes(printer.open(Path(answer["minutes"])).pdf())
    printed = subprocess.check_output(["pdftotext", tmp_path / "minutes.pdf", "-"], text=True)
    sheets = [" ".join(sheet.split()) for sheet in printed.split("\f")[:-1]]
    assert len(sheets) > 1
    for number, sheet in enumerate(sheets, 1):
        assert f"Town election Key: {answer['key_fingerprint']}" in sheet
        assert f"Page {number} of {len(sheets)}" in sheet
    whole = " ".join(sheets)
    assert registrar_fingerprint(registrar_key) in whole
    assert "Closes: Saturday 24 May 2031, 20:00 UTC+02:00 (18:00 UTC)" in whole
    assert "Ballot style inland: Mayor; Council" in whole
