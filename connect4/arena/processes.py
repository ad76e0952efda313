"""Both ends of a player's process. It answers each request with a value, or with a fault."""

import contextlib
import math
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from typing import Any, NamedTuple

from connect4.arena.entrants import BadPlayer, File, Program
from connect4.arena.files import FileBot
from connect4.arena.matches import BadMove, Game, Series, ask
from connect4.arena.programs import ProgramBot
from connect4.engine import search
from connect4.engine.cores import Stopped
from connect4.notation.position import Position
from connect4.notation.printable import printable_lines

_LOOK_EVERY_S = 0.1
_EXIT_S = 2.0  # for a bot to save what it has learnt
_MOST_OUTPUT = 200_000  # characters at one look


class Crash(Exception):
    """A bot raised, or its process ended. The text is for its author."""


class Answer(NamedTuple):
    """What a bot's process says after it has loaded the bot, or asked it."""

    chance: Any  # the state of `random`, which the request brought
    column: int
    overage_s: float  # that its next move may take beyond the move time
    remarks: list[str]


class _Requests:
    def __init__(self) -> None:
        self.bot: FileBot | ProgramBot | None = None
        self._remarks: dict[str, None] = {}  # each once, in their order

    def reply(self, *arguments: Any) -> int:
        return search.reply(*arguments)

    def play(self, series: Series, number: int, start: Position) -> tuple[Series, Game]:
        return series, series.play(number, start)

    def begin_game(self, chance: Any, move_time: float | None, entrant: File | Program) -> Answer:
        random.setstate(chance)
        if self.bot:
            self.bot.begin_game()
        elif isinstance(entrant, File):
            self.bot = FileBot(entrant, move_time, self._remarks.setdefault)
        else:
            self.bot = ProgramBot(entrant)
        return Answer(random.getstate(), 0, self.bot.overage_s, list(self._remarks))

    def move(
        self, chance: Any, move_time: float | None, moves: list[int], cols: int, rows: int
    ) -> Answer:
        assert self.bot
        random.setstate(chance)
        column = ask(self.bot, Position(moves, cols, rows), move_time)
        return Answer(random.getstate(), column, self.bot.overage_s, list(self._remarks))


def _serve(connection: Any, output: str) -> None:
    _become_a_plain_process(output)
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


def _become_a_plain_process(output: str) -> None:
    """Undo what `multiprocessing` has changed, and see to it that nothing outlives the match."""
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setsid()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    multiprocessing.set_start_method(None, force=True)
    with contextlib.suppress(OSError):
        sys.stdin = open(0, closefd=False)
    with open(output, "ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.stdout = sys.stderr = open(2, "w", 1, "utf-8", "backslashreplace", closefd=False)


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
    """A process that has just been started. Setting `stop` makes a call raise `Stopped`.

    What it prints goes to our standard error, as plain text. On the way lies a file, which unlike a
    pipe never holds a bot up.
    """

    def __init__(self, stop: threading.Event) -> None:
        context = multiprocessing.get_context("spawn")
        self._stop = stop
        self._connection, theirs = context.Pipe()
        self._folder = tempfile.TemporaryDirectory(prefix="connect4-", ignore_cleanup_errors=True)
        output = os.path.join(self._folder.name, "output")
        self._output = open(output, "w+", encoding="utf-8", errors="replace")
        self._process = context.Process(target=_serve, args=(theirs, output))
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
        finally:
            self._pass_output_on()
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
        self._pass_output_on()
        self._output.close()
        self._folder.cleanup()

    def _pass_output_on(self) -> None:
        """Of a flood, only the start is shown."""
        if text := self._output.read(_MOST_OUTPUT):
            if len(text) == _MOST_OUTPUT:
                text += "\n(more is left out)\n"
                self._output.seek(0, os.SEEK_END)
            print(printable_lines(text), end="", file=sys.stderr, flush=True)

    def _wait(self, deadline: float) -> None:
        while not self._connection.poll(max(0, min(_LOOK_EVERY_S, deadline - time.monotonic()))):
            self._pass_output_on()
            if self._stop.is_set():
                raise Stopped
            if time.monotonic() >= deadline:
                raise TimeoutError
            if not self._process.is_alive():  # its children may hold the pipe open
                raise EOFError
