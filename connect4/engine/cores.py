"""Work on all cores. Threads will do, since the compiled kernel runs without the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

OnNodes = Callable[[int], object]
Stop = threading.Event | None
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_WAIT_S = 0.1  # Windows delivers no Ctrl-C during a wait
_AHEAD = 64  # items for each core, so that one long job does not leave the others idle


class Stopped(Exception):
    """The search was told to stop."""


def count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def watch(*stops: Stop, on_nodes: OnNodes | None = None) -> OnNodes:
    """What a search calls after each slice. It raises Stopped once any of the events is set."""

    def look(nodes: int) -> None:
        if any(stop.is_set() for stop in stops if stop):
            raise Stopped
        if on_nodes:
            on_nodes(nodes)

    return look


@contextmanager
def workers(threads: int | None = None) -> Iterator[tuple[ThreadPoolExecutor, threading.Event]]:
    """A pool, and an event for its jobs to watch. Leaving, also by Ctrl-C, sets it and waits."""
    pool, left = ThreadPoolExecutor(threads or count()), threading.Event()
    try:
        yield pool, left
    finally:
        left.set()
        pool.shutdown(cancel_futures=True)


def result(future: Future[_Result], meanwhile: Callable[[], object] = lambda: None) -> _Result:
    while True:
        try:
            return future.result(_WAIT_S)
        except TimeoutError:
            meanwhile()


def in_order(
    items: Iterable[_Item],
    work: Callable[[_Item, threading.Event], _Result],
    show: Callable[[_Item, Future[_Result]], object],
) -> None:
    """Work on several items at once, and show each in turn, also while the next is being typed."""
    shown: deque[Future[object]] = deque()
    with workers(1) as (shower, _), workers() as (pool, left):
        for item in items:
            shown.append(shower.submit(show, item, pool.submit(work, item, left)))
            while shown and (shown[0].done() or len(shown) > _AHEAD * count()):
                result(shown.popleft())
        for each in shown:
            result(each)
