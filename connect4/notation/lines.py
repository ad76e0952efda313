"""Bytes as numbered lines of a bounded length, and a game or a board on each."""

import codecs
import io
import json
from collections.abc import Iterable, Iterator
from typing import TextIO

from connect4.notation import games, move_strings
from connect4.notation.games import BadGame, Game
from connect4.notation.move_strings import Setup
from connect4.notation.tokens import MAX_TEXT

Line = tuple[int, str]  # with its number

_MOST_LINES = 100  # of one board


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows", _as_windows_text)


def decoded(stream: io.BufferedReader) -> TextIO:
    """Unicode, with any line ends. Other bytes are as a spreadsheet on Windows saves them."""
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), "windows")


def pieces(text: TextIO) -> Iterator[str]:
    """Its lines, of which one that is too long comes in several pieces."""
    return iter(lambda: text.readline(MAX_TEXT + 2), "")


def numbered(pieces: Iterable[str]) -> Iterator[Line]:
    """Without their ends. A line that is too long is cut short, but is still too long."""
    number, is_new = 0, True
    for piece in pieces:
        if is_new:
            number += 1
            yield number, piece.rstrip("\r\n")
        is_new = piece.endswith("\n")


def with_boards_joined(lines: Iterable[Line], cols: int, rows: int) -> Iterator[Line]:
    """A drawn board ends at the first other line."""
    held: list[Line] = []
    drawn = ""

    def release() -> list[Line]:
        is_board = move_strings.is_board(drawn, cols, rows)
        return [(held[0][0], drawn.rstrip())] if is_board else held

    for number, line in lines:
        if len(held) < _MOST_LINES and move_strings.continues_board(drawn, line, cols):
            held.append((number, line))
            drawn += line + "\n"
        else:
            yield from release()
            yield number, line
            held, drawn = [], ""
    yield from release()


def read(lines: Iterable[Line], setup: Setup, boards: bool) -> Iterator[Game | BadGame]:
    for number, text in with_boards_joined(lines, setup.cols, setup.rows):
        if text.strip() and not move_strings.is_comment(text):
            yield game_in(text, setup, boards, f"Line {number}")


def game_in(text: str, setup: Setup, boards: bool, place: str) -> Game | BadGame:
    """With `boards`, a drawn board gives some game that leads to it."""
    try:
        if move_strings.is_board(text, setup.cols, setup.rows):
            read_board = move_strings.read_line if boards else move_strings.read_game
            return games.played(read_board(text, *setup), setup, place)
        moves, result = move_strings.read(text, setup)
        return games.with_result(games.played(moves, setup, place), result)
    except ValueError as error:
        return BadGame.of_error(place, error, text)
