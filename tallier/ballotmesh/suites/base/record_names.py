"""The names that every format of record shares. A reader trusts contents, never a name."""

import re

MANIFEST = "manifest.json"
DEVICES = "encryption_devices"
# Other verifiers ignore this folder.
EXTRAS = "ballotmesh"

# No capitals, because some file systems do not tell them apart.
SAFE_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,99}")


def extra(name: str) -> str:
    if not all(map(SAFE_NAME.fullmatch, name.split("/"))):
        raise ValueError(f"{name!r} is not a safe name for a file")
    return f"{EXTRAS}/{name}"
