"""Reads the move out of a PATCH. Whether it may be played is for the firmware to say."""

from typing import NamedTuple

from connect4.web.errors import Refusal
from connect4.web.models import Change, Record


class Move(NamedTuple):
    player: int
    column: int
    number: int


def move_in(change: Change, game: Record, renames: bool) -> Move | None:
    """`game` is as it stood when the request arrived, which fixes the turn that is meant."""
    number = change.move_number or game.move_number
    if change.board is None or change.board == game.board:
        if change.column is not None:
            return Move(game.active_player or 1, change.column, number)
        if change.board is not None and not renames:
            raise Refusal(409, "OutOfTurn", "the game already has that board: it holds no new move")
        return None
    player, column = _added_disc(change.board, game)
    if change.column not in (None, column):
        raise _bad_board(f"the board has its new disc in column {column}, not {change.column}")
    return Move(player, column, number)


def _added_disc(board: dict[str, int], game: Record) -> tuple[int, int]:
    if board.keys() != game.board.keys():
        raise _bad_board(f"the board needs every key from 0_0 to {game.rows - 1}_{game.cols - 1}")
    if game.is_game_over:
        raise Refusal(409, "GameOver", "the game is over")
    if sum(map(bool, board.values())) < game.move_number:
        raise Refusal(409, "OutOfTurn", f"the board is behind: move {game.move_number} is next")
    changed = [key for key in board if board[key] != game.board[key]]
    if taken := [key for key in changed if game.board[key]]:
        raise _bad_board(f"the disc at {taken[0]} cannot be changed")
    if len(changed) > 1:
        raise _bad_board(f"the board is {len(changed)} moves ahead, not one")
    row, column = map(int, changed[0].split("_"))
    if game.board.get(f"{row + 1}_{column}") == 0:
        raise _bad_board(f"the disc at {changed[0]} is floating: the cell below it is empty")
    return board[changed[0]], column


def _bad_board(detail: str) -> Refusal:
    return Refusal(422, "BadBoard", detail)
