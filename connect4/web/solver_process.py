"""The solver in a process of its own, with a low priority and apart from the server's GIL.

One process holds the compiled code and the books once, and gives each question a thread.
The server runs `start`, `news` and `drop` there, through `submit`.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from functools import cache
from queue import SimpleQueue
from typing import Any

from connect4.analysis import Position
from connect4.engine import solver

AT_ONCE = 6  # so that a hint need not wait for four analyses
_NICENESS = 5  # much more would starve it on a busy machine
_NEWS_S = 0.02  # calls take turns, so none may wait long

_submitting = threading.Lock()  # or two threads could each start a process


@cache
def process() -> ProcessPoolExecutor:
    """Starts it. Ctrl-C is for the server, so it is ignored there before the slow imports."""
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(1, spawn, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    pool.submit(_prepare)
    return pool


def submit(function: Callable[..., Any], *arguments: object) -> Future[Any]:
    """A process that has died is started again."""
    with _submitting:
        try:
            return process().submit(function, *arguments)
        except BrokenExecutor:
            process.cache_clear()
            return process().submit(function, *arguments)


def kill() -> None:
    """Or this program's exit would wait for a compilation, which cannot be stopped."""
    for child in multiprocessing.active_children():
        child.kill()


class _Question:
    def __init__(self, name: str, position: Position, options: dict) -> None:
        self.stop = threading.Event()
        self.steps: SimpleQueue[Any] = SimpleQueue()
        self.work = _threads.submit(self._answer, name, position, options)

    def _answer(self, name: str, position: Position, options: dict) -> None:
        if name == "review":
            self._report(solver.review(position, stop=self.stop, on_progress=self._report))
        elif name == "judge_puzzle":
            self.steps.put(solver.judge_puzzle(position, **options))
        else:
            self.steps.put(getattr(solver, name)(position, stop=self.stop, **options))

    def _report(self, review: Any) -> None:
        self.steps.put({**solver.report(review), "judged": solver.judged(review)})


_threads = ThreadPoolExecutor(AT_ONCE)
_questions: dict[int, _Question] = {}


def start(id: int, name: str, position: Position, options: dict) -> None:
    """`name` is that of a function of the solver."""
    _questions[id] = _Question(name, position, options)


def news(id: int) -> tuple[list[Any], bool]:
    """The steps since the last call, and whether that was all. The last step is the answer."""
    question = _questions[id]
    is_done = bool(wait([question.work], _NEWS_S).done)
    if is_done:
        question.work.result()  # raises what the solver raised
    return [question.steps.get() for _ in range(question.steps.qsize())], is_done


def drop(id: int) -> None:
    if question := _questions.pop(id, None):
        question.stop.set()


def _prepare() -> None:
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    solver.prepare()


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
