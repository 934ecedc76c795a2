"""A switch on loopback between the emulated chips' Ethernet controllers."""

import socket
import threading
from typing import Self

HOST = "127.0.0.1"


class Switch:
    """QEMU sends each frame as one UDP datagram."""

    def __enter__(self) -> Self:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind((HOST, 0))
        self.port: int = self._socket.getsockname()[1]
        self._thread = threading.Thread(target=self._forward, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.sendto(b"", (HOST, self.port))
        self._thread.join()
        self._socket.close()

    def _forward(self) -> None:
        stations: dict[bytes, tuple[str, int]] = {}
        while True:
            frame, sender = self._socket.recvfrom(2048)
            if not frame:
                return
            destination, source = frame[:6], frame[6:12]
            stations[source] = sender
            known = stations.get(destination)
            for station in {known} if known else set(stations.values()) - {sender}:
                self._socket.sendto(frame, station)
