"""Both ends of a player's process. It answers each request with a value, or with a fault."""

import contextlib
import math
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
import time
import traceback
from typing import Any

from connect4.arena.entrants import BadPlayer, File, Program
from connect4.arena.files import FileBot
from connect4.arena.matches import BadMove, Game, Series, ask
from connect4.arena.programs import ProgramBot
from connect4.engine import search
from connect4.engine.cores import Stopped
from connect4.notation.position import Position

_LOOK_EVERY_S = 0.1
_EXIT_S = 2.0  # for a bot to save what it has learnt


class Crash(Exception):
    """A bot raised, or its process ended. The text is for its author."""


class _Requests:
    """Those of a bot bring the state of `random`, and hand it back."""

    bot: FileBot | ProgramBot | None = None

    def reply(self, *arguments: Any) -> int:
        return search.reply(*arguments)

    def play(self, series: Series, number: int, start: Position) -> tuple[Series, Game]:
        return series, series.play(number, start)

    def begin_game(self, chance: Any, entrant: File | Program, move_time: float | None) -> Any:
        random.setstate(chance)
        if self.bot:
            self.bot.begin_game()
        elif isinstance(entrant, File):
            self.bot = FileBot(entrant, move_time)
        else:
            self.bot = ProgramBot(entrant)
        return random.getstate()

    def move(self, chance: Any, moves: list[int], cols: int, rows: int) -> tuple[Any, int]:
        assert self.bot
        random.setstate(chance)
        column = ask(self.bot, Position(moves, cols, rows))
        return random.getstate(), column


def _serve(connection: Any) -> None:
    _become_a_plain_process()
    requests = _Requests()
    with contextlib.suppress(EOFError, OSError):
        while request := connection.recv():
            name, *arguments = request
            try:
                answer = getattr(requests, name)(*arguments)
            except (BadPlayer, BadMove) as error:
                answer = type(error)(str(error))
            except BaseException as error:
                answer = Crash(_describe(error))
            sys.stderr.flush()
            connection.send(answer)
    if isinstance(requests.bot, ProgramBot):
        requests.bot.close()
    for child in multiprocessing.active_children():  # an open pool would keep this process alive
        child.terminate()


def _kill_with_children(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):  # all have ended
            os.killpg(pid, signal.SIGKILL)


def _become_a_plain_process() -> None:
    """Undo what `multiprocessing` has changed, and see to it that nothing outlives the match."""
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setsid()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    multiprocessing.set_start_method(None, force=True)
    with contextlib.suppress(OSError):
        sys.stdin = open(0, closefd=False)
    os.dup2(2, 1)  # what a bot prints is no part of the results
    sys.stdout = sys.stderr


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _kill_with_children(os.getpid())


def _describe(error: BaseException) -> str:
    """The traceback, without the frames that led to the bot."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith("connect4."):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()


class Remote:
    """A process that has just been started. Setting `stop` makes a call raise `Stopped`."""

    def __init__(self, stop: threading.Event) -> None:
        context = multiprocessing.get_context("spawn")
        self._stop = stop
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,))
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
        _kill_with_children(self._process.pid)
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
