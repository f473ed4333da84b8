"""Bytes between an SSH channel and a student's process. Whichever is slower holds the other back."""

import asyncio
import os
from contextlib import suppress

import asyncssh

from tutor.server.terminal import end_input

_CHUNK = 1 << 16


class Relay:
    def __init__(self, channel: asyncssh.SSHServerChannel[bytes], descriptor: int) -> None:
        self._channel, self.descriptor = channel, descriptor
        self._loop = asyncio.get_running_loop()
        self._typed = bytearray()
        self._is_input_over = False
        os.set_blocking(descriptor, False)
        self.resume()

    def type(self, data: bytes) -> None:
        self._typed += data
        self._write()

    def end_input(self) -> None:
        self._is_input_over = True
        self._write()

    def pause(self) -> None:
        self._loop.remove_reader(self.descriptor)

    def resume(self) -> None:
        self._loop.add_reader(self.descriptor, self._read)

    def drain(self) -> None:
        """Pass on the last output of a process that has ended."""
        while self._read():
            pass

    def close(self) -> None:
        self._loop.remove_reader(self.descriptor)
        self._loop.remove_writer(self.descriptor)
        os.close(self.descriptor)

    def _read(self) -> bool:
        try:
            if data := os.read(self.descriptor, _CHUNK):
                self._channel.write(data)
                return True
        except BlockingIOError:
            return False
        except OSError:  # one side has gone, and the visit is about to hear of it
            pass
        self.pause()
        return False

    def _write(self) -> None:
        try:
            del self._typed[: os.write(self.descriptor, self._typed) if self._typed else 0]
        except BlockingIOError:
            pass
        except OSError:
            self._typed.clear()
        if self._typed:
            self._channel.pause_reading()
            self._loop.add_writer(self.descriptor, self._write)
            return
        was_waiting = self._loop.remove_writer(self.descriptor)
        if self._is_input_over:
            with suppress(OSError):
                end_input(self.descriptor)
        elif was_waiting:
            self._channel.resume_reading()
