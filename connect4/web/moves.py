"""Reads the move out of a PATCH. Whether it may be played is for the firmware to say."""

from typing import NamedTuple

from connect4.web.errors import Refusal
from connect4.web.models import Change, Record
from connect4.web.positions import grid_after
from host_sim.runtime import load_pure

_move_of = load_pure("firmware.game.rules").move_of


class Move(NamedTuple):
    player: int
    move: int
    number: int


def move_in(change: Change, game: Record, renames: bool) -> Move | None:
    """`game` is as it stood when the request arrived, which fixes the turn that is meant."""
    number, player = change.move_number or game.move_number, game.active_player or 1
    if change.column is not None and change.move is not None:
        raise Refusal(422, "BadArgument", "give a column or a move, not both")
    named = change.move if change.column is None else change.column
    if change.board is None or change.board == game.board:
        if named is not None:
            return Move(player, named, number)
        if change.board is not None and not renames:
            raise Refusal(409, "OutOfTurn", "the game already has that board: it holds no new move")
        return None
    move = _leading_to(change.board, game)
    if move is None:
        player, move = _added_disc(change.board, game)
    if named not in (None, move):
        raise _bad_board(f"the board's new move is in column {move}, not {named}")
    return Move(player, move, number)


def _leading_to(board: dict[str, int], game: Record) -> int | None:
    """The legal move after which the game has that board."""
    grid = grid_after(game.moves, game.rows, game.cols, game.rules)
    for legal in game.legal:
        if board == dict(zip(game.board, grid.after(_move_of(legal.move)).cells, strict=True)):
            return legal.move
    return None


def _added_disc(board: dict[str, int], game: Record) -> tuple[int, int]:
    """For a board that no legal move leads to. The firmware says what is wrong with one disc."""
    if board.keys() != game.board.keys():
        raise _bad_board(f"the board needs every key from 0_0 to {game.rows - 1}_{game.cols - 1}")
    if game.is_game_over:
        raise Refusal(409, "GameOver", "the game is over")
    if sum(map(bool, board.values())) <= sum(map(bool, game.board.values())):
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
