"""The solver in a process of its own, which talks in lines of JSON and ends with its input.

There it has a low priority and never holds the server's interpreter lock. A question is
`[id, name, moves, cols, rows, options]`, and `[id]` stops it. Each ends with one
`[id, kind, value]`. Before that, a review sends what it has so far, with the kind `progress`.
"""

import contextlib
import itertools
import json
import os
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from connect4.analysis import Position
from connect4.engine import solver
from host_sim import paths

AT_ONCE = 6  # so that a hint need not wait for four analyses
_NICENESS = 5  # much more would starve it on a busy machine

OnProgress = Callable[[Any], object]


def _review(game: Position, stop: threading.Event, on_progress: OnProgress | None = None) -> dict:
    def report(review: Any) -> dict:
        return {**solver.report(review), "judged": solver.judged(review)}

    def tell(review: Any) -> None:
        if on_progress:
            on_progress(report(review))

    return report(solver.review(game, stop=stop, on_progress=tell))


_QUESTIONS: dict[str, Callable[..., Any]] = {
    "prepare": lambda position, stop: solver.prepare(),
    "analyse": solver.analyse,
    "hint": solver.hint,
    "review": _review,
    "judge_puzzle": lambda position, stop, discs_left: solver.judge_puzzle(position, discs_left),
}


class SolverFailed(Exception):
    pass


class SolverProcess:
    """The server's end. An answer may raise `solver.Stopped` or `SolverFailed`."""

    def __init__(self) -> None:
        self.unanswered: dict[int, Future[Any]] = {}
        self.has_ended = False
        self._on_progress: dict[int, OnProgress] = {}
        self._ids = itertools.count()
        self._lock = threading.Lock()
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=paths.ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the server. Windows takes the flag, and the others the group.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            process_group=0 if os.name == "posix" else None,
        )
        threading.Thread(target=self._listen, daemon=True).start()
        _, self.prepared = self.ask("prepare", Position())

    def ask(
        self, name: str, position: Position, on_progress: OnProgress | None = None, **options: Any
    ) -> tuple[int, Future[Any]]:
        """`on_progress` is called in another thread."""
        id, answer = next(self._ids), Future()
        answer.set_running_or_notify_cancel()  # only `stop` ends it
        if on_progress:
            self._on_progress[id] = on_progress
            options["on_progress"] = True
        with self._lock:
            if self.has_ended:
                answer.set_exception(SolverFailed("its process has ended"))
            else:
                self.unanswered[id] = answer
        self._send([id, name, position.moves, position.cols, position.rows, options])
        return id, answer

    def stop(self, id: int) -> None:
        if id in self.unanswered:
            self._send([id])

    def _send(self, message: list) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):  # it has ended, which `_listen` tells
            os.write(self._process.stdin.fileno(), json.dumps(message).encode() + b"\n")

    def _listen(self) -> None:
        assert self._process.stdout
        for line in self._process.stdout:
            id, kind, value = json.loads(line)
            if kind == "progress":
                self._on_progress[id](value)
                continue
            self._on_progress.pop(id, None)
            answer = self.unanswered.pop(id)
            if kind == "answer":
                answer.set_result(value)
            else:
                answer.set_exception(solver.Stopped() if kind == "stopped" else SolverFailed(value))
        why = f"its process has ended with status {self._process.wait()}"
        with self._lock:
            self.has_ended = True
        while self.unanswered:
            self.unanswered.popitem()[1].set_exception(SolverFailed(why))


_shared: SolverProcess | None = None


def shared() -> SolverProcess:
    """This program's solver. It is started when first wanted, and again if it has ended."""
    global _shared
    if _shared is None or _shared.has_ended:
        _shared = SolverProcess()
    return _shared


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    pool = ThreadPoolExecutor(AT_ONCE)
    stops: dict[int, threading.Event] = {}

    def send(id: int, kind: str, value: object) -> None:
        sys.stdout.buffer.write(json.dumps([id, kind, value]).encode() + b"\n")
        sys.stdout.buffer.flush()

    def work(id: int, name: str, moves: list[int], cols: int, rows: int, options: dict) -> None:
        if options.get("on_progress"):
            options["on_progress"] = lambda value: send(id, "progress", value)
        try:
            position = Position(moves, cols, rows)
            reply = "answer", _QUESTIONS[name](position, stop=stops[id], **options)
        except solver.Stopped:
            reply = "stopped", None
        except Exception as error:
            traceback.print_exc()
            reply = "failed", repr(error)
        del stops[id]
        send(id, *reply)

    for line in sys.stdin:
        id, *question = json.loads(line)
        if question:
            stops[id] = threading.Event()
            pool.submit(work, id, *question)
        elif stop := stops.get(id):
            stop.set()
    os._exit(0)  # without waiting for a compilation, which cannot be stopped


if __name__ == "__main__":
    _serve()
