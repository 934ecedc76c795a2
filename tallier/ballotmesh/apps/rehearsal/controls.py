"""The lines that are typed to `ballotmesh simulate`."""

from ballotmesh.apps.rehearsal.mesh import HostMesh
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

USAGE = "`off 2`, `on 2`, `press 2` or `loss 0.2`"


def run_control(boards: HostMesh, line: str) -> str:
    """Returns a sentence on what was done. A line that raises InputError has changed nothing."""
    match line.lower().split():
        case ["off", board]:
            number = _board_number(boards, board)
            boards.switch_off(number)
            return f"Board {number} is off."
        case ["on", board]:
            number = _board_number(boards, board)
            boards.switch_on(number)
            return f"Board {number} is on."
        case ["press", board]:
            number = _board_number(boards, board)
            if not boards.is_on(number):
                raise InputError(f"board {number} is off. First type `on {number}`.")
            boards.press_button(number)
            return f"The button of board {number} was pressed."
        case ["loss", amount]:
            share = _share(amount)
            boards.set_loss(share)
            return f"Each hop now loses {share * 100:g}% of its datagrams."
    raise InputError(f"{quote(line.strip())} is no command. Type {USAGE}.")


def _board_number(boards: HostMesh, text: str) -> int:
    if text not in map(str, range(boards.guardians + 1)):
        raise InputError(f"the boards are numbered 0 to {boards.guardians}, not {quote(text)}")
    return int(text)


def _share(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"loss is a share from 0 to 1, such as 0.2, not {quote(text)}") from None
