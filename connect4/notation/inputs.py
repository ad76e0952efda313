"""The positions that a command is given, in its arguments or on standard input."""

import codecs
import io
import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from connect4.notation import move_strings
from connect4.notation.position import Position, check_unfinished

_SHOWN = 100
_MOST_LINES = 100  # of one board


class BadInput(NamedTuple):
    """It stands in the place of a position, so that the answers keep the order of the inputs."""

    message: str

    def report(self, options: Namespace) -> None:
        print(self.message, file=sys.stderr)
        if getattr(options, "json", False):
            print(json.dumps({"error": self.message}), flush=True)


def positions(options: Namespace, games: bool = False) -> Iterator[Position | BadInput]:
    """Unfinished positions, or with `games`, games in the order of their moves.

    `think` and `solve` have no way to print an error as an answer, so they stop at the first.
    """
    takes_arguments, follows_board = "moves" in options, False
    for place, text in _texts(options) if takes_arguments else _numbered(_input_lines()):
        if move_strings.is_comment(text) or follows_board and not text.strip():
            continue
        follows_board = takes_arguments and move_strings.is_board(text, *options.size)
        try:
            yield _position(text, options, games)
        except ValueError as error:
            shown = text if len(text) <= _SHOWN else text[:_SHOWN] + "..."
            zero = isinstance(error, move_strings.CountsFromZero)
            advice = "; --zero-based reads all input so" if zero else ""
            yield BadInput(f"{place}, {shown!r}: {error}{advice}.")
            if not takes_arguments:
                return


def _position(text: str, options: Namespace, is_game: bool) -> Position:
    read = move_strings.read_game if is_game else move_strings.read_line
    cols, rows = options.size
    position = Position(read(text, cols, rows, options.zero_based), cols, rows)
    if not is_game:
        check_unfinished(position)
    return position


def _texts(options: Namespace) -> Iterator[tuple[str, str]]:
    """Each with where it stood: in the arguments, or without any, on standard input."""
    arguments = options.moves
    if any(argument.endswith(",") for argument in arguments[:-1]):
        arguments = [" ".join(arguments)]  # one list, which the shell has split at its spaces
    if len(arguments) > 1 and all(len(argument) == 1 for argument in arguments):
        joined = "".join(arguments)
        print(f"Each argument is a game of its own. For one game: {joined}", file=sys.stderr)
    if arguments and arguments != ["-"]:
        return ((f"Argument {number}", text) for number, text in enumerate(arguments, 1))
    return _with_boards_joined(_numbered(_input_lines()), *options.size)


def _numbered(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(lines, 1):
        yield f"Line {number}", line.rstrip("\r\n")


def _with_boards_joined(
    lines: Iterable[tuple[str, str]], cols: int, rows: int
) -> Iterator[tuple[str, str]]:
    """A drawn board ends at the first other line."""
    held: list[tuple[str, str]] = []
    drawn = ""

    def release() -> list[tuple[str, str]]:
        is_board = move_strings.is_board(drawn, cols, rows)
        return [(held[0][0], drawn.rstrip())] if is_board else held

    for place, line in lines:
        if len(held) < _MOST_LINES and move_strings.continues_board(drawn, line, cols):
            held.append((place, line))
            drawn += line + "\n"
        else:
            yield from release()
            yield place, line
            held, drawn = [], ""
    yield from release()


def _input_lines() -> Iterator[str]:
    """Standard input, with any line ends, in UTF-8 or in the UTF-16 that PowerShell writes."""
    if sys.stdin.isatty():
        print("Type one move string a line, such as 4453. Ctrl-C ends.", file=sys.stderr)
    stream = getattr(sys.stdin, "buffer", None)
    if isinstance(stream, io.BufferedReader) and isinstance(sys.stdin, io.TextIOWrapper):
        wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        sys.stdin.reconfigure(
            encoding="utf-16" if wide else "utf-8", errors="replace", newline=None
        )
    yield from sys.stdin
