"""The games that a command is given: in its arguments, in a file or on standard input."""

import io
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain

from connect4.notation import episodes, files, lines, move_strings, tagged
from connect4.notation.games import BadGame, Game
from connect4.notation.lines import Line
from connect4.notation.move_strings import Setup


def one_a_line(options: Namespace) -> Iterator[Game | BadGame]:
    """For `think` and `solve`, which answer each line before they read the next."""
    for number, text in lines.numbered(_typed()):
        if not move_strings.is_comment(text):
            yield lines.game_in(text, _setup(options), True, f"Line {number}")


def given(options: Namespace, boards: bool) -> Iterator[Game | BadGame]:
    """With `boards` they are positions, which a drawn board or an empty line gives too."""
    setup = _setup(options)
    if options.file:
        return _in_file(options.file, setup, boards)
    if options.moves and options.moves != ["-"]:
        return _in_arguments(options.moves, setup, boards)
    return _on_standard_input(setup, boards)


def _setup(options: Namespace) -> Setup:
    cols, rows = options.size
    return Setup(cols, rows, options.zero_based)


def _in_file(path: str, setup: Setup, boards: bool) -> Iterator[Game | BadGame]:
    try:
        with sys.stdin.buffer if path == "-" else open(path, "rb") as stream:
            yield from files.read_games(stream, setup, boards)
    except OSError as error:
        yield BadGame(path, f"it cannot be read ({error.strerror})")


def _in_arguments(arguments: list[str], setup: Setup, boards: bool) -> Iterator[Game | BadGame]:
    if any(argument.endswith(",") for argument in arguments[:-1]):
        arguments = [" ".join(arguments)]  # one list, which the shell has split at its spaces
    if len(arguments) > 1 and all(len(argument) == 1 for argument in arguments):
        joined = "".join(arguments)
        print(f"Each argument is a game of its own. For one game: {joined}", file=sys.stderr)
    for number, text in enumerate(arguments, 1):
        if re.fullmatch(r"[^?]{1,999}\.(pgn|csv|tsv|json|txt)", text, re.IGNORECASE):
            yield BadGame(f"Argument {number}", "a file's name goes after --file", text)
        elif not move_strings.is_comment(text):
            yield lines.game_in(text, setup, boards, f"Argument {number}")


def _on_standard_input(setup: Setup, boards: bool) -> Iterator[Game | BadGame]:
    """Line by line, unless the first shows that it is tagged games or an episode."""
    pieces = _typed()
    first = next(pieces, "")
    pieces = chain([first] if first else [], pieces)
    if tagged.TAG_START.match(first):
        yield from tagged.read(lines.numbered(pieces), setup)
    elif episodes.START.match(first):
        yield from episodes.read(pieces)
    elif boards:
        yield from _positions(lines.numbered(pieces), setup)
    else:
        yield from lines.read(lines.numbered(pieces), setup, boards)


def _positions(numbered: Iterable[Line], setup: Setup) -> Iterator[Game | BadGame]:
    """An empty line is the empty board, unless it only ends a drawn one."""
    follows_board = False
    for number, text in lines.with_boards_joined(numbered, setup.cols, setup.rows):
        if not (move_strings.is_comment(text) or follows_board and not text.strip()):
            follows_board = move_strings.is_board(text, setup.cols, setup.rows)
            yield lines.game_in(text, setup, True, f"Line {number}")


def _typed() -> Iterator[str]:
    if sys.stdin.isatty():
        print("Type one move string a line, such as 4453. Ctrl-C ends.", file=sys.stderr)
    stream = getattr(sys.stdin, "buffer", None)
    if isinstance(stream, io.BufferedReader):
        sys.stdin = lines.decoded(stream)
    return lines.pieces(sys.stdin)
