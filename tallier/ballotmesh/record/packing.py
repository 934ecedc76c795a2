"""A record or a closed box as one zip file."""

import os
import zipfile
from pathlib import Path

from ballotmesh.documents import move_durably
from ballotmesh.progress import Progress, unwatched


def pack_record(folder: Path, path: Path, progress: Progress = unwatched) -> None:
    unfinished = path.with_name(f".{path.name}")
    try:
        # Hexadecimal digits halve at the fastest level, and no further at the others.
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for parent, folders, files in os.walk(folder):
                for name in sorted(folders + files):
                    entry = Path(parent, name)
                    archive.write(entry, entry.relative_to(folder))
                    progress("Packing the files", len(archive.filelist), 0)
        move_durably(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)
