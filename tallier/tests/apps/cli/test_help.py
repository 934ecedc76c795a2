import subprocess
import sys

from helpers.elections import command

HEAVY = ("electionguard", "gmpy2", "google.protobuf", "textual", "cryptography", "serial", "jinja2")


def test_help_loads_no_heavy_library():
    script = (
        "import sys; from ballotmesh.apps.cli import build_parser; build_parser().format_help();"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "ballotmesh.apps.cli.demo" in loaded
    assert not set(HEAVY) & set(loaded)


def test_a_module_s_name_is_not_taken_for_a_command():
    assert "'status'" in command("polling", status=2).err
