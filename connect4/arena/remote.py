"""The match's end of a player's process."""

import contextlib
import math
import multiprocessing
import time
from threading import Event
from typing import Any

from connect4.arena import worker
from connect4.arena.worker import Crash
from connect4.engine.cores import Stopped

_LOOK_EVERY_S = 0.1
_EXIT_S = 2.0  # for a bot to save what it has learnt


class Remote:
    """A process that has just been started. Setting `stop` makes a call raise `Stopped`."""

    def __init__(self, stop: Event) -> None:
        context = multiprocessing.get_context("spawn")
        self._stop = stop
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=worker.serve, args=(theirs,))
        self._process.start()
        self._is_busy = False
        theirs.close()

    def call(self, *request: Any, within_s: float = math.inf) -> Any:
        """Raises what the process reports, `Crash` if it has ended, or `TimeoutError`."""
        if self._stop.is_set():
            raise Stopped
        self._is_busy = True
        try:
            self._connection.send(request)
            self._wait(time.monotonic() + within_s)
            answer = self._connection.recv()
        except (EOFError, ConnectionError):
            self._process.join(_EXIT_S)
            raise Crash(f"its process ended with status {self._process.exitcode}") from None
        self._is_busy = False
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        if not self._is_busy:
            with contextlib.suppress(OSError):
                self._connection.send(None)
            self._process.join(_EXIT_S)
        assert self._process.pid
        worker.kill_with_children(self._process.pid)
        self._process.kill()  # it may be too young to lead a group
        self._process.join()
        self._connection.close()

    def _wait(self, deadline: float) -> None:
        while not self._connection.poll(max(0, min(_LOOK_EVERY_S, deadline - time.monotonic()))):
            if self._stop.is_set():
                raise Stopped
            if time.monotonic() >= deadline:
                raise TimeoutError
            if not self._process.is_alive():  # its children may hold the pipe open
                raise EOFError
