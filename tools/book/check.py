"""Holding a book, as the firmware reads it, against solvers that did not build it."""

from collections.abc import Iterator
from pathlib import Path

from tools.book import file
from tools.book.file import FORMAT, Reply
from tools.book.positions import SIZES, Position, Size, Solver
from tools.book.referee import Judge, KernelReferee, referee_for

_SLOW_SIZE = Size(7, 5)
_PLAIN_ONE_IN = 100  # of that size's last layer, the plain solver judges one in so many


class Reader:
    """The firmware's own Book, asked one whole question at a time."""

    def __init__(self, path: Path) -> None:
        self.book = FORMAT.Book(str(path))
        self.book.open()

    def bits(self, size: Size, moves: bytes) -> int:
        self.book.choose(moves, len(moves), *size)
        return self.book.result()

    def outcome(self, size: Size, moves: bytes) -> int | None:
        bits = self.bits(size, moves)
        if bits == FORMAT.ABSENT:
            return None
        return 1 if bits & FORMAT.WON else 0 if bits & FORMAT.DRAWN else -1

    def reply(self, size: Size, moves: bytes) -> Reply | None:
        mirrored = self.book.choose(moves, len(moves), *size)
        while self.book.seek_reply():
            pass
        if self.book.column is None:
            return None
        column, outcome = self.book.column, self.book.outcome
        return Reply(size.cols - 1 - column if mirrored else column, outcome)


def is_right(referee: Judge, moves: bytes, reply: Reply | None) -> bool:
    """Whether the outcome is the position's, and the move keeps it."""
    if reply is None or reply.column >= referee.cols or moves.count(reply.column) == referee.rows:
        return False
    if reply.outcome == 1:  # a winning move proves the position won
        return referee.outcome_of(moves, reply.column) == 1
    if reply.outcome == -1:  # and in a lost position every move loses
        return referee.outcome(moves) == -1
    return referee.outcome(moves) == referee.outcome_of(moves, reply.column) == reply.outcome


def disputes(path: Path, size: Size) -> Iterator[str]:
    """A line for each result and reply of that size that is wrong."""
    reader, referee = Reader(path), referee_for(*size)
    depth = reader.book.depth(*size)
    quick = KernelReferee(*size) if size == _SLOW_SIZE else referee
    truth: dict[bytes, int] = {}
    for layer in reversed(Solver(size, 10).layers(depth) if depth else []):
        for number, position in enumerate(layer):
            judge = quick if number % _PLAIN_ONE_IN else referee
            truth[position.key] = _truth(judge, size, position, depth, truth)
            if reader.outcome(size, position.moves) != truth[position.key]:
                yield f"{size}: the result after '{_digits(position.moves)}' is wrong."
    for key, _ in file.replies_in(path.read_bytes()):
        if SIZES[key[0]] == size:
            moves = file.moves_of(key)
            if not is_right(referee, moves, reader.reply(size, moves)):
                yield f"{size}: the reply after '{_digits(moves)}' is wrong."


def _truth(
    referee: Judge | KernelReferee,
    size: Size,
    position: Position,
    depth: int,
    later: dict[bytes, int],
) -> int:
    """The referee's word for the last layer, and from there on what follows from it."""
    if len(position.moves) == depth:
        return referee.outcome(position.moves)
    return -min(
        later[child.key] if child.key in later else referee.outcome(child.moves)
        for _, child in size.children(position)
    )


def _digits(moves: bytes) -> str:
    return "".join(str(col + 1) for col in moves)
