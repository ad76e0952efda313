"""Files of games, in and out. docs/notations.md describes their kinds."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

from connect4.notation import episodes, lines, tables, tagged
from connect4.notation.games import BadGame, Game
from connect4.notation.move_strings import Setup

MAX_BYTES = 50_000_000

_HEAD_LINES = 100  # these decide a file's kind
_TOO_LARGE = f"it has more than {MAX_BYTES // 1_000_000} MB; split it"
_WHOLE = "The file"


def read_games(
    stream: BinaryIO, setup: Setup | None = None, boards: bool = False
) -> Iterator[Game | BadGame]:
    """Each game of a file in turn, or in its place a `BadGame`, whose `str` says what is wrong.

    The content decides between tagged games, CSV, Kaggle's episodes, and a move string a line.
    `setup` has the size and rules of games that do not give theirs. With `boards`, a drawn board
    counts as some game that leads to it. A file that cannot be read at all is one `BadGame`.
    The stream is read as the games are taken, and is left open.
    """
    if stream.seekable():
        start = stream.tell()
        if stream.seek(0, io.SEEK_END) - start > MAX_BYTES:
            yield BadGame(_WHOLE, _TOO_LARGE)
            return
        stream.seek(start)
    try:
        text = lines.decoded(io.BufferedReader(_Limited(stream)))
        found = _read(lines.pieces(text), setup or Setup(), boards)
        yield next(found, BadGame(_WHOLE, "it holds no game"))
        yield from found
    except ValueError as error:
        yield BadGame(_WHOLE, str(error))


def _read(pieces: Iterator[str], setup: Setup, boards: bool) -> Iterator[Game | BadGame]:
    """Raises ValueError for a file that cannot be read at all."""
    pieces = ("\n" if piece.startswith("```") else piece for piece in pieces)  # as chats wrap it
    head = list(islice(pieces, _HEAD_LINES))
    whole = chain(head, pieces)
    if head and "\0" in head[0]:
        raise ValueError("it is not text; save a workbook as CSV")
    if tagged.begins(head):
        return tagged.read(lines.numbered(whole), setup)
    if any(map(episodes.START.match, head)):
        return episodes.read(whole)
    if layout := tables.layout_of(list(lines.numbered(head)), setup):
        return tables.read(lines.numbered(whole), layout, setup)
    return lines.read(lines.numbered(whole), setup, boards)


def write_games(states: Iterable[dict[str, Any]], as_csv: bool = False) -> Iterator[bytes]:
    """A file of the games with these API states, piece by piece. `read_games` reads it back."""
    games = map(Game.of_state, states)
    for text in tables.write(games) if as_csv else map(tagged.write, games):
        yield text.encode(errors="replace")


class _Limited(io.RawIOBase):
    """A pipe's size shows only as it is read."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._left = stream, MAX_BYTES

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._left -= len(data)
        if self._left < 0:
            raise ValueError(_TOO_LARGE)
        buffer[: len(data)] = data
        return len(data)
