"""What the commands' arguments have in common."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from ballotmesh.apps.cli.output import Output
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run = Callable[[argparse.Namespace, Output], int]


class Parser(argparse.ArgumentParser):
    """A mistake on the command line is reported like any other unusable input."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("type", Path, _path)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\nSee `{self.prog} --help`.")


def _path(text: str) -> Path:
    """An unset variable in a script must not come to mean the current folder."""
    if not text:
        raise argparse.ArgumentTypeError("the name is empty")
    return Path(text)


def add_command(commands: Commands, name: str, summary: str, run: Run) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    parser.add_argument("--json", action="store_true", help="print one JSON object and no more")
    parser.set_defaults(run=run)
    return parser


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number") from None
        if not least <= number <= most:
            raise argparse.ArgumentTypeError(f"{number} is not between {least} and {most:,}")
        return number

    return parse


def guardian_numbers(text: str) -> tuple[int, ...]:
    parse = whole_number(1, limits.MAX_GUARDIANS)
    return tuple(sorted({parse(part) for part in text.split(",") if part.strip()}))


def share(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share below 1, such as 0.2")
    return value


def add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the election's folder")


def add_ignore_extra_columns(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ignore-extra-columns",
        action="store_true",
        help="a table's columns with unknown headings hold no votes",
    )


def add_suite(parser: argparse.ArgumentParser) -> None:
    meaning = "standard (the default), or p256: compact, but not for ElectionGuard's verifiers"
    parser.add_argument("--suite", default="standard", help=meaning)


def add_port(parser: argparse.ArgumentParser, board: str) -> None:
    parser.add_argument("--port", help=f"{board}'s serial port (default: the only one plugged in)")
