"""Finds and opens boards' serial ports."""

import errno
import fcntl
import struct
import termios
from contextlib import suppress
from pathlib import Path

import serial
from serial.tools import list_ports

from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.text import printable

BAUD_RATE = 921_600

# Espressif's own USB port, then the makers of the bridges that development boards carry.
_BOARD_VENDORS = {0x303A: "Espressif", 0x10C4: "Silicon Labs", 0x1A86: "WCH", 0x0403: "FTDI"}


def find_ports() -> list[str]:
    """The serial ports that are likely to be ESP32 boards. None of them is opened."""
    return sorted(port.device for port in list_ports.comports() if port.vid in _BOARD_VENDORS)


def open_port(path: str) -> serial.Serial:
    """Opens `path` for this program alone, without resetting the board or pressing its button."""
    try:
        port = serial.Serial(path, BAUD_RATE, timeout=0, exclusive=True)
    except (OSError, termios.error, ValueError) as error:
        raise BallotmeshError(f"{printable(path)} {_explain(path, error)}") from None
    # A board resets while only RTS is raised, and sees BOOT pressed while only DTR is. Opening
    # raises both at once, and pyserial would lower them one by one. Pseudo-terminals have neither.
    with suppress(OSError):
        both = struct.pack("I", termios.TIOCM_DTR | termios.TIOCM_RTS)
        fcntl.ioctl(port.fileno(), termios.TIOCMBIC, both)
    return port


def close_port(port: serial.Serial) -> None:
    # Closing would otherwise wait, for up to half a minute, for a dead port to take its output.
    with suppress(OSError, termios.error):
        port.reset_output_buffer()
    # A forked worker may share the descriptor, and would keep the lock for as long as it lives.
    with suppress(OSError, termios.error):
        port.exclusive = False
    with suppress(OSError):
        port.close()


def _explain(path: str, error: Exception) -> str:
    code = error.errno if isinstance(error, OSError) else None
    if code in (errno.EBUSY, errno.EWOULDBLOCK):
        return (
            "is in use by another program. Close the serial monitor or the other ballotmesh "
            "command that has it open, and try again."
        )
    if code in (errno.EACCES, errno.EPERM):
        return (
            f"may not be opened by this user. Run `sudo usermod -aG {_group_of(path)} $USER`, "
            "then log out and in again."
        )
    if code in (errno.ENOENT, errno.ENODEV, errno.ENXIO):
        likely = ", ".join(find_ports())
        return "is not there. Plug the board in, with a cable that carries data." + (
            f" These ports look like boards: {likely}." if likely else ""
        )
    return (
        f"does not work as a serial port ({printable(str(error))}). Check the name, or unplug "
        "the board and plug it in again."
    )


def _group_of(path: str) -> str:
    """The group that grants access. Never root's, which nobody should be told to join."""
    with suppress(OSError, KeyError):
        if Path(path).stat().st_gid:
            return Path(path).group()
    return "dialout"
