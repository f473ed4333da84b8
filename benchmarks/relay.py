"""A slow link between two loopback ports."""

import socket
import time
from contextlib import suppress
from queue import Queue
from threading import Event, Thread
from typing import Self

from benchmarks.sshd import LOOPBACK

ROUND_TRIP = 0.3  # seconds
BITS_PER_SECOND = 256_000  # each way

_PACKET = 1460
_MOST_IN_FLIGHT = 64  # packets each way; beyond that the sender waits, as it would for TCP's window


class Relay:
    """Carries one connection from `port` to `target`. Leaving the block cuts it."""

    def __init__(self, target: int, round_trip: float = ROUND_TRIP, rate: float = BITS_PER_SECOND) -> None:
        self._target, self._delay, self._rate = target, round_trip / 2, rate
        self._listener = socket.create_server((LOOPBACK, 0))
        self._sockets = [self._listener]
        self._is_silent = Event()
        self.port: int = self._listener.getsockname()[1]
        Thread(target=self._connect, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cut()

    def fall_silent(self) -> None:
        """Lose everything from now on and tell neither end, as when a laptop's lid is shut."""
        self._is_silent.set()

    def cut(self) -> None:
        for end in self._sockets:
            with suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)

    def _connect(self) -> None:
        with suppress(OSError):
            ends = self._listener.accept()[0], socket.create_connection((LOOPBACK, self._target))
            self._sockets += ends
            for source, sink in (ends, ends[::-1]):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                packets: Queue[tuple[float, bytes]] = Queue(_MOST_IN_FLIGHT)
                Thread(target=self._take, args=(source, packets), daemon=True).start()
                Thread(target=self._deliver, args=(packets, sink), daemon=True).start()

    def _take(self, source: socket.socket, packets: Queue[tuple[float, bytes]]) -> None:
        sent = 0.0  # when the line will have finished with all that it was given
        with suppress(OSError):
            while packet := source.recv(_PACKET):
                sent = max(sent, time.monotonic()) + 8 * len(packet) / self._rate
                packets.put((sent + self._delay, packet))
        packets.put((0, b""))

    def _deliver(self, packets: Queue[tuple[float, bytes]], sink: socket.socket) -> None:
        for due, packet in iter(packets.get, (0, b"")):
            time.sleep(max(due - time.monotonic(), 0))
            if not self._is_silent.is_set():
                with suppress(OSError):
                    sink.sendall(packet)
        if not self._is_silent.is_set():
            with suppress(OSError):
                sink.shutdown(socket.SHUT_WR)
