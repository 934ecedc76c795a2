"""An election by commands alone, as docs/officer.md tells it."""

from helpers.elections import command

from ballotmesh.apps.rehearsal import HostMesh

BALLOT = """
title = "Allotment Society"
[[contests]]
name = "Treasurer"
candidates = ["Ada", "Bo"]
"""
HOLDERS = ("North", "South", "West")


def test_from_blank_boards_to_a_verified_record(tmp_path):
    folder, mesh_file = tmp_path / "election", tmp_path / "mesh.json"
    (tmp_path / "ballot.toml").write_text(BALLOT)
    (tmp_path / "votes.csv").write_text("Treasurer\nAda\nBo\nAda\nAda\nAda|Bo\n")

    def step(name, *arguments, phase, **options):
        answer = command(name, folder, *arguments, "--json", **options).json
        status = command("status", folder, "--json").json
        assert status["phase"] == phase
        return answer | {"next": status["next"]}

    with HostMesh(tmp_path / "boards", 3, loss=0.1) as boards:
        root = "--port", boards.port(0)
        command("enroll", "--root", "--mesh", mesh_file, *root)
        fingerprints = [
            command(
                "enroll",
                "--guardian",
                name,
                "--mesh",
                mesh_file,
                "--port",
                boards.port(n),
                "--json",
            ).json["fingerprint"]
            for n, name in enumerate(HOLDERS, 1)
        ]
        assert "ballotmesh charter" in step("init", tmp_path / "ballot.toml", phase="setup")["next"]

        named = [word for name in HOLDERS for word in ("--guardian", name)]
        charter = step("charter", *root, *named, phase="ceremony")
        assert [guardian["fingerprint"] for guardian in charter["guardians"]] == fingerprints
        assert "ballotmesh guardian" in charter["next"]
        for n in (1, 2, 3):
            shown = command(
                "guardian", charter["charter"], "--port", boards.port(n), typed="approve"
            )
            assert all(text in shown.err for text in ("Treasurer", "Ada", *fingerprints))
        key = step("ceremony", *root, phase="ready")["key_fingerprint"]
        assert (
            command("guardian", "--port", boards.port(2), "--json").json["key_fingerprint"] == key
        )

        step("open", phase="voting")
        step("cast", tmp_path / "votes.csv", phase="voting")
        assert step("drill", *root, phase="voting")["spare"] == 1
        step("close", phase="voting", typed="no\n", status=1)
        closed = step("close", phase="closed", typed="close\n")

        boards.switch_off(1)
        for n in (2, 3):
            shown = command("guardian", closed["box"], "--port", boards.port(n), typed="approve")
            assert closed["box_fingerprint"] in shown.err
            # The board is carried back to the mesh.
            boards.switch_off(n)
            boards.switch_on(n)
        counted = step("count", *root, "--without", "1", phase="counted")

    assert [list(votes.values()) for votes in counted["totals"].values()] == [[3, 1]]
    assert (counted["cast"], counted["missing"]) == (5, [1])
    assert "ballotmesh publish" in counted["next"]
    verified = command("verify", counted["record"], "--expect", key, "--json").json
    assert verified["totals"] == counted["totals"]
    assert verified["box_fingerprint"] == closed["box_fingerprint"]
