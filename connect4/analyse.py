"""`think` and `solve`: the firmware's own search, on positions read from standard input."""

import codecs
import io
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any

from host_sim import paths
from host_sim.move_strings import read_line
from host_sim.runtime import load_pure

_COLS, _ROWS = 7, 6
_NO_LIMIT = 1 << 62
_OUTCOMES = {1: "win", 0: "draw", -1: "loss"}


def parse_moves(text: str) -> bytes:
    """The 0-based columns of an unfinished game, or a ValueError that says what is wrong."""
    grid = load_pure("firmware.game.rules").Grid(_COLS, _ROWS)
    for number, column in enumerate(read_line(text), 1):
        try:
            grid.drop(column)
        except ValueError as error:
            raise ValueError(f"move {number} cannot be played: {error}") from None
    if grid.over:
        raise ValueError("the game is over")
    return grid.moves


def think(level: str, seed: int | None) -> int:
    """Print `COLUMN SOURCE NODES` for each line."""
    levels = load_pure("firmware.ai").LEVELS
    if level not in levels:
        print(f"There is no level '{level}'. Choose from {', '.join(levels)}.", file=sys.stderr)
        return 2
    seeds = random.Random(seed)

    def answer(engine: Any, moves: bytes) -> str:
        engine.start_move(moves, _COLS, _ROWS, level, seeds.getrandbits(30))
        finish(engine)
        return f"{engine.column + 1} {engine.source} {engine.nodes}"

    return _answer_each_line(answer)


def solve() -> int:
    """Print `win`, `draw` or `loss` for the side to move, and the nodes, for each line."""

    def answer(engine: Any, moves: bytes) -> str:
        engine.start_solve(moves, _COLS, _ROWS, _NO_LIMIT, False)
        finish(engine)
        return f"{_OUTCOMES[engine.outcome]} {engine.nodes}"

    return _answer_each_line(answer)


def finish(engine: Any) -> Any:
    """Step an engine to the end of its job."""
    while not engine.step():
        pass
    return engine


def _input_lines() -> Iterator[str]:
    """Standard input, with any line ends, in UTF-8 or in the UTF-16 that PowerShell writes."""
    stream = getattr(sys.stdin, "buffer", None)
    if isinstance(stream, io.BufferedReader) and isinstance(sys.stdin, io.TextIOWrapper):
        wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        sys.stdin.reconfigure(
            encoding="utf-16" if wide else "utf-8", errors="replace", newline=None
        )
    yield from sys.stdin


def _answer_each_line(answer: Callable[[Any, bytes], str]) -> int:
    engine = load_pure("firmware.ai.engine").Engine(str(paths.BOOK))
    reported = None
    for number, line in enumerate(_input_lines(), 1):
        text = line.rstrip("\r\n")
        try:
            moves = parse_moves(text)
        except ValueError as error:
            print(f"Line {number}, '{text}': {error}.", file=sys.stderr)
            return 2
        print(answer(engine, moves), flush=True)
        if engine.book_fault != reported:
            reported = engine.book_fault
            print(f"{paths.BOOK}: {reported}", file=sys.stderr)
    return 0
