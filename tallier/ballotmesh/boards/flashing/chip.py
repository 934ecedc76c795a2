"""Talks to the loader in the chip's ROM, through esptool."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from esptool import cmds
from esptool.loader import DEFAULT_TIMEOUT, ESPLoader
from esptool.logger import EsptoolLogger, TemplateLogger, log
from esptool.util import FatalError, flash_size_bytes, strip_chip_name

from ballotmesh.boards.flashing import partitions
from ballotmesh.boards.flashing.images import CHIPS, Image
from ballotmesh.boards.link.ports import close_port, open_port
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.progress import Progress, unwatched

BAUD_RATE = 460_800
CONNECT_ATTEMPTS = 7
# esptool ends a silent exchange with StopIteration.
_FAILURES = (FatalError, OSError, StopIteration)


class _Reporter(TemplateLogger):  # type: ignore[misc]
    """Takes the place of esptool's own output: its progress is passed on, and its talk dropped."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.task = ""

    def progress_bar(self, cur_iter: int, total_iters: int, *_: object, **__: object) -> None:
        self._progress(self.task, cur_iter, total_iters)

    def _drop(self, *_: object, **__: object) -> None:
        pass

    print = note = warning = error = stage = set_verbosity = _drop


def write_image(port: str, images: Mapping[str, Image], progress: Progress = unwatched) -> Image:
    """Writes the image for whichever chip is on `port`, verifies it, and restarts the board."""
    reporter = _Reporter(progress)
    EsptoolLogger.set_logger(log, reporter)
    progress("Looking for the chip", 0, 0)
    with _connect(port) as rom:
        try:
            image = _choose(rom, images)
            loader = _prepare(rom)
        except BallotmeshError:
            rom.hard_reset()
            raise
        for part in image.parts:
            reporter.task = f"Writing the {part.name}"
            # Erases only the sectors that it fills, and then compares their MD5.
            cmds.write_flash(loader, [(part.offset, part.data)])
        loader.hard_reset()
    return image


@contextmanager
def _connect(port: str) -> Iterator[ESPLoader]:
    line = open_port(port)
    line.timeout = DEFAULT_TIMEOUT
    try:
        try:
            rom = cmds.detect_chip(line, connect_attempts=CONNECT_ATTEMPTS)
        except _FAILURES as error:
            raise BallotmeshError(
                f"No chip answered on {port} ({_cause(error)}). Hold the board's BOOT button, "
                "press and release RESET, let go of BOOT, and try again."
            ) from None
        try:
            yield rom
        except _FAILURES as error:
            raise BallotmeshError(
                f"Flashing {port} failed ({_cause(error)}). The key store was not touched. "
                "If the connection was at fault, try a shorter cable, or no USB hub."
            ) from None
    finally:
        close_port(line)


def _cause(error: BaseException) -> str:
    """esptool's first sentence. The rest suggests options that only its own command has."""
    return re.split(r"\.?\n|\.(?: |$)", str(error))[0] or "the chip stopped answering"


def _choose(rom: ESPLoader, images: Mapping[str, Image]) -> Image:
    chip = strip_chip_name(rom.CHIP_NAME)
    if chip not in CHIPS:
        raise BallotmeshError(f"This is an {chip}. Ballotmesh runs on: {', '.join(CHIPS)}.")
    if chip not in images:
        raise BallotmeshError(
            f"This is an {chip}, and the firmware is for: {', '.join(images)}. "
            f"Build it with `idf.py -C firmware set-target {chip} build`."
        )
    if (
        rom.secure_download_mode
        or rom.get_secure_boot_enabled()
        or rom.get_flash_encryption_enabled()
    ):
        raise BallotmeshError(
            "This board has secure boot or flash encryption on, and ordinary firmware would "
            "leave it unable to start. Nothing was written."
        )
    return images[chip]


def _prepare(rom: ESPLoader) -> ESPLoader:
    loader = cmds.run_stub(rom)
    loader.change_baud(BAUD_RATE)
    cmds.attach_flash(loader)
    size = cmds.detect_flash_size(loader)
    if size is not None and flash_size_bytes(size) < partitions.FLASH_BYTES:
        raise BallotmeshError(f"This board has {size} of flash, and Ballotmesh needs 4MB.")
    return loader
