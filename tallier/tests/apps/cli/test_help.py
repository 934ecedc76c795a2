import subprocess
import sys

HEAVY = ("electionguard", "gmpy2", "google.protobuf", "textual", "cryptography", "serial", "jinja2")


def test_help_loads_no_heavy_library():
    script = (
        "import sys; from ballotmesh.apps.cli import build_parser; build_parser().format_help();"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "ballotmesh.apps.cli.demo" in loaded
    assert not set(HEAVY) & set(loaded)
