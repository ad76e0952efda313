"""Progress on standard error: a bar on a terminal, and a line now and then anywhere else."""

import sys
import time
from typing import Any, Self

_BAR_AFTER_S = 0.5
_FIRST_LINE_AFTER_S = 2.0
_LINE_EVERY_S = 10.0


class Progress:
    """Quick work shows nothing. `advice` is printed once, when the work turns out to be long."""

    def __init__(self, advice: str = "") -> None:
        self._advice = advice
        self._on_terminal = sys.stderr.isatty()
        self._start = time.monotonic()
        self._due = self._start + (_BAR_AFTER_S if self._on_terminal else _FIRST_LINE_AFTER_S)
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, text: str, done: int = 0, total: int | None = None) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        if self._advice and now - self._start >= _FIRST_LINE_AFTER_S:
            print(self._advice, file=sys.stderr, flush=True)
            self._advice = ""
        if self._on_terminal:
            self._bar = self._bar or _start_bar(self._start)
            self._bar.update(0, description=text, completed=done, total=total)
        else:
            print(f"{text} ({now - self._start:.0f} s)", file=sys.stderr, flush=True)
            self._due = now + _LINE_EVERY_S


def _start_bar(start: float) -> Any:
    from rich import console, progress  # only here, so that quick commands start quickly

    bar = progress.Progress(
        progress.BarColumn(20),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        get_time=time.monotonic,
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=None)
    bar.tasks[0].start_time = start
    bar.start()
    return bar
