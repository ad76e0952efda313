"""Positions by their keys, and their results from solver.c, each found once."""

import ctypes
import platform
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tools.native.compiler import library

Report = Callable[[str], None]
_RECORD_BYTES = 9  # a key, and the outcome + 1


class Position(NamedTuple):
    """Always the one of a position and its mirror image that the book has."""

    key: bytes
    moves: bytes


class Size(NamedTuple):
    cols: int
    rows: int

    def __str__(self) -> str:
        return f"{self.cols}x{self.rows}"

    @property
    def number(self) -> int:
        return 3 * self.cols + self.rows - 16

    def position(self, moves: bytes = b"") -> Position:
        key = bytearray([self.number, *[1] * 7])
        for index, col in enumerate(moves):
            key[col + 1] = key[col + 1] << 1 | index & 1
        return self._facing(bytes(key), moves)

    def after(self, position: Position, col: int) -> Position:
        key, moves = position
        column = key[col + 1] << 1 | len(moves) & 1
        return self._facing(key[: col + 1] + bytes([column]) + key[col + 2 :], moves + bytes([col]))

    def children(self, position: Position) -> Iterator[tuple[int, Position]]:
        for col in range(self.cols):
            if not position.key[col + 1] >> self.rows:
                yield col, self.after(position, col)

    def _facing(self, key: bytes, moves: bytes) -> Position:
        mirror = key[:1] + key[self.cols : 0 : -1] + key[self.cols + 1 :]
        if mirror < key:
            return Position(mirror, moves.translate(_MIRRORS[self.cols]))
        return Position(key, moves)


SIZES = [Size(cols, rows) for cols in range(4, 8) for rows in range(4, 7)]
FULL_SIZE = SIZES[-1]
_MIRRORS = {cols: bytes(range(cols))[::-1].ljust(256) for cols in range(4, 8)}


def native_library(name: str) -> ctypes.CDLL:
    """A C file of this folder, with the vector instructions that this computer has."""
    tuning = ["-march=native"] if platform.machine() in ("x86_64", "AMD64") else []
    return library(Path(__file__).with_name(name), "-O3", *tuning)


class Solver:
    """Serves one size until the next Solver is made. `notes` is a folder that keeps its results."""

    def __init__(self, size: Size, table_bits: int, notes: Path | None = None) -> None:
        self.size = size
        self._library = native_library("solver.c")
        if not self._library.begin(*size, table_bits):
            raise OSError(f"The solver needs {8 << table_bits >> 20:,} MiB of memory for {size}.")
        self._outcomes: dict[bytes, int] = {}
        self._notes = None
        if notes:
            notes.mkdir(parents=True, exist_ok=True)
            self._notes = (notes / str(size)).open("a+b", buffering=0)
            self._notes.seek(0)
            data = self._notes.read()
            end = self._notes.truncate(len(data) - len(data) % _RECORD_BYTES)
            for at in range(0, end, _RECORD_BYTES):
                self._outcomes[data[at : at + 8]] = data[at + 8] - 1

    def close(self) -> None:
        if self._notes:
            self._notes.close()

    def at_once(self, position: Position) -> int:
        """-1 if the last disc made a line, 1 if the next one can, and otherwise 0."""
        return self._library.solve(position.moves, len(position.moves), 0)

    def outcome(self, position: Position) -> int:
        """1, 0 or -1 for the side to move."""
        key, moves = position
        if key in self._outcomes:
            return self._outcomes[key]
        if found := self.at_once(position):
            return found
        found = self._outcomes[key] = self._library.solve(moves, len(moves), 1)
        if self._notes:
            self._notes.write(key + bytes([found + 1]))
        return found

    def layers(self, depth: int) -> list[list[Position]]:
        """For each number of discs, the unfinished positions without a win on the spot."""
        layer, quiet = [self.size.position()], []
        for discs in range(depth + 1):
            states = [(position, self.at_once(position)) for position in layer]
            quiet.append([position for position, state in states if not state])
            if discs < depth:
                going = (position for position, state in states if state >= 0)
                found = {new.key: new for old in going for _, new in self.size.children(old)}
                layer = list(found.values())
        return quiet

    def results(self, depth: int, report: Report) -> dict[bytes, int]:
        """The outcomes of the `layers`: the last by search, and the others from their children."""
        *earlier, last = self.layers(depth)
        results = {}
        for done, position in enumerate(last, 1):
            results[position.key] = self.outcome(position)
            if not done % 50_000:
                report(f"{self.size}: solved {done:,} of {len(last):,} positions of {depth} discs")
        for layer in reversed(earlier):
            for position in layer:
                # A child that is missing has a win on the spot.
                best = -min(results.get(child.key, 1) for _, child in self.size.children(position))
                results[position.key] = self._outcomes[position.key] = best
        return results
