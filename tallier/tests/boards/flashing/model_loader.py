"""A model of a chip's serial loader and its flash, on a pseudo-terminal, for esptool to talk to."""

import hashlib
import os
import select
import struct
import threading
import tty
import zlib

from esptool.loader import ESPLoader
from esptool.targets import CHIP_DEFS

SECTOR = 4096
COMMAND_NAMES = {code: name for name, code in ESPLoader.ESP_CMDS.items()}
FLASH_MAKER_AND_KIND = 0x40EF


def is_request(packet):
    direction, code, size = struct.unpack_from("<BBH", packet.ljust(4))
    return direction == 0 and code in COMMAND_NAMES and size == len(packet) - 8


class ModelLoader:
    def __init__(self, chip="esp32c3", flash_bytes=4 << 20, *, secure_boot=False, stuck_at=None):
        self.target = CHIP_DEFS[chip]
        # Anything but 0xFF, so that an erase shows.
        self.flash = bytearray(b"\x5a" * flash_bytes)
        self.stuck_at = stuck_at
        flash_id = (flash_bytes.bit_length() - 1) << 16 | FLASH_MAKER_AND_KIND
        self.registers = {self.target.SPI_REG_BASE + self.target.SPI_W0_OFFS: flash_id}
        # Revision 0.4.
        self.registers[self.target.EFUSE_BLOCK1_ADDR + 12] = 4 << 18
        if secure_boot:
            self.registers[self.target.EFUSE_SECURE_BOOT_EN_REG] = (
                self.target.EFUSE_SECURE_BOOT_EN_MASK
            )

    def __enter__(self):
        self._line, self._far_end = os.openpty()
        tty.setraw(self._far_end)
        self.port = os.ttyname(self._far_end)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()
        os.close(self._line)
        os.close(self._far_end)

    def _serve(self):
        pending = b""
        while not self._stopping.is_set():
            if select.select([self._line], [], [], 0.02)[0]:
                *frames, pending = (pending + os.read(self._line, 65536)).split(b"\xc0")
                for frame in frames:
                    packet = frame.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb")
                    if is_request(packet):
                        self._answer(packet[1], packet[8:])

    def _send(self, packet):
        escaped = packet.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc")
        os.write(self._line, b"\xc0" + escaped + b"\xc0")

    def _answer(self, code, body):
        name = COMMAND_NAMES[code]
        value, data = self._carry_out(name, body)
        for _ in range(8 if name == "SYNC" else 1):
            self._send(struct.pack("<BBHI", 1, code, len(data) + 2, value) + data + b"\0\0")
        if name == "MEM_END":
            self._send(b"OHAI")

    def _carry_out(self, name, body):
        words = struct.unpack_from("<4I", body.ljust(16))
        match name:
            case "SYNC":
                return 1, b""
            case "READ_REG":
                return self.registers.get(words[0], 0), b""
            case "GET_SECURITY_INFO":
                return 0, struct.pack("<I8xII", 0, self.target.IMAGE_CHIP_ID, 0)
            case "SPI_FLASH_MD5":
                return 0, hashlib.md5(self.flash[words[0] : words[0] + words[1]]).digest()
            case "FLASH_BEGIN" | "FLASH_DEFL_BEGIN":
                self._position, self._end = words[3], words[3] + words[0]
                self._inflater = zlib.decompressobj()
                self._erase(self._position, self._end)
            case "FLASH_DATA":
                self._write(body[16:])
            case "FLASH_DEFL_DATA":
                self._write(self._inflater.decompress(body[16:]))
            case "ERASE_REGION":
                self._erase(words[0], words[0] + words[1])
            case "ERASE_FLASH":
                self._erase(0, len(self.flash))
        return 0, b""

    def _erase(self, start, end):
        for sector in range(start - start % SECTOR, end, SECTOR):
            self.flash[sector : sector + SECTOR] = b"\xff" * SECTOR

    def _write(self, data):
        data = data[: self._end - self._position]
        self.flash[self._position : self._position + len(data)] = data
        self._position += len(data)
        if self.stuck_at is not None:
            self.flash[self.stuck_at : self.stuck_at + 4] = bytes(4)
