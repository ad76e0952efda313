"""The referee's word on a puzzle, and on every answer that the firmware gives in it."""

from collections.abc import Iterator
from typing import Any

from connect4.puzzles import digits
from tools.book.referee import Referee
from tools.native.games import Grid
from tools.puzzles.lines import Answer, every_line

_NEVER = 99


def faults(engine: Any, referee: Referee, moves: bytes, discs: int) -> Iterator[str]:
    name = f"{digits(moves)} {discs}"
    grid = Grid(7, 6)
    for col in moves:
        if grid.over or not grid.has_room(col):
            yield f"{name}: it is no legal game"
            return
        grid.drop(col)
    if grid.over:
        yield f"{name}: the game is over"
        return
    needs = [_discs_to_win(score, len(moves)) for score in referee.scores(moves).values()]
    if [need for need in needs if need <= discs] != [discs]:
        yield f"{name}: not exactly one move wins in time, or it wins sooner"
        return
    if sum(need < _NEVER for need in needs) > 1:
        yield f"{name}: a wrong move wins too, later"
    for answer in every_line(engine, moves, discs):
        if fault := _fault_of(answer, referee):
            yield f"{name}: after {digits(answer.moves[len(moves) :])}, {fault}"


def _fault_of(answer: Answer, referee: Referee) -> str | None:
    if answer.reply is None:
        return None
    lasts = {
        col: _discs_to_win(-score, len(answer.moves) + 1)
        for col, score in referee.scores(answer.moves).items()
    }
    longest = max(lasts.values())
    if answer.right != (longest <= answer.discs_left):
        return "the firmware's verdict is wrong or missing"
    if lasts[answer.reply] < min(longest, answer.discs_left + 1):
        return "the firmware's reply gives in too soon"
    return None


def _discs_to_win(score: int, count: int) -> int:
    """For the side to move after `count` moves. A win scores 22 less all the winner's discs."""
    return 22 - score - count // 2 if score > 0 else _NEVER
