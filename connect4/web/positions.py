"""Reads and writes move strings, and builds their positions with the firmware's own rules."""

import re
from typing import Any

from connect4.analysis import Position
from connect4.notation.move_strings import is_board, read_game, read_line
from connect4.web.errors import Refusal
from host_sim.runtime import load_pure

RULES: dict[str, Any] = load_pure("firmware.game.variants").RULES
CLASSIC = "classic"
_moves = load_pure("firmware.game.rules")
_SOLVED_COLS, _SOLVED_ROWS = 7, 6
_DIGIT_COLS = 9


def rules_named(name: str) -> Any:
    """The firmware's class, whose objects are positions."""
    if name not in RULES:
        why = f"the board has the rules {name}, which this computer's firmware/ lacks"
        raise Refusal(502, "BoardFault", why)
    return RULES[name]


def move_string(moves: list[int], cols: int, rules: str) -> str:
    word = rules_named(rules).word
    return ("" if cols <= _DIGIT_COLS else ",").join(word(_moves.move_of(move)) for move in moves)


def numbers_of(grid: Any) -> list[int]:
    """Its moves, as the API has them."""
    return [_moves.number_of(move) for move in grid.moves]


def grid_after(
    moves: str | list[int], rows: int, cols: int, rules: str = CLASSIC, is_game: bool = False
) -> Any:
    """The firmware's `Grid`. Raises Refusal, with the number of the first impossible move.

    With `is_game` the order of the moves matters, so a drawn board is refused.
    """
    grid = rules_named(rules)(cols, rows)
    if isinstance(moves, str):
        moves = _read(moves, rows, cols, is_game) if rules == CLASSIC else _read_words(moves, grid)
    for count, number in enumerate(moves, 1):
        try:
            grid.drop(_moves.move_of(number))
        except ValueError as error:
            raise Refusal(422, "BadMoves", f"move {count}: {error}") from None
    return grid


def check_solved(rules: str) -> None:
    if not rules_named(rules).is_solved():
        why = f"the solver needs the classic rules, with four in a line, and not these: {rules}"
        raise Refusal(422, "BadArgument", why)


def for_search(moves: Any, cols: int, rows: int) -> Position:
    """Raises Refusal for a size that the search does not take, or an impossible move."""
    if cols > _SOLVED_COLS or rows > _SOLVED_ROWS:
        size = f"{_SOLVED_COLS} columns by {_SOLVED_ROWS} rows"
        raise Refusal(422, "BadArgument", f"the search takes up to {size}")
    try:
        return Position(list(moves), cols, rows)
    except ValueError as error:
        raise Refusal(422, "BadArgument", str(error)) from None


def _read(text: str, rows: int, cols: int, is_game: bool) -> list[int]:
    # No solver scores a wider board, so there every number is a move.
    if cols > _SOLVED_COLS and re.fullmatch(r"[0-9,\s]*", text) and not is_board(text, cols, rows):
        return [int(n) - 1 for n in re.findall("[0-9]" if cols <= _DIGIT_COLS else "[0-9]+", text)]
    try:
        return list((read_game if is_game else read_line)(text, cols, rows))
    except ValueError as error:
        raise Refusal(422, "BadMoves", str(error)) from None


def _read_words(text: str, grid: Any) -> list[int]:
    """Other rules have one notation: their own word for each move."""
    known = {grid.word(move).lower(): _moves.number_of(move) for move in reversed(range(256))}
    pattern = r"[^\s,0-9]*[0-9]|[^\s,]+" if grid.cols <= _DIGIT_COLS else r"[^\s,]+"
    words = re.findall(pattern, text.lower())
    for count, word in enumerate(words, 1):
        if word not in known:
            why = f"move {count}: {word[:20]!r} is no move of the rules {grid.NAME}"
            raise Refusal(422, "BadMoves", why)
    return [known[word] for word in words]
