"""Why a call was refused. A refused call changes nothing.

The checks of a caller's arguments each raise the error that names the argument.
"""

from firmware.game.rules import Grid, move_of


class GameError(Exception):
    """`code` is the error's number in JSON-RPC."""

    code = 0


class BadArgument(GameError):
    code = 1


class UnknownGame(GameError):
    code = 2


class IdTaken(GameError):
    code = 3


class ColourTaken(GameError):
    code = 4


class GameFull(GameError):
    code = 5


class NotStarted(GameError):
    code = 6


class OutOfTurn(GameError):
    code = 7


class GameOver(GameError):
    code = 8


class BadColumn(GameError):
    code = 9


class ColumnFull(GameError):
    code = 10


class TooManyGames(GameError):
    code = 11


class TooLong(GameError):
    code = 12


class NotSaved(GameError):
    code = 13


class Busy(GameError):
    code = 14


class Cancelled(GameError):
    code = 15


def check_text(what: str, text: object, limit: int) -> None:
    if not isinstance(text, str) or not text:
        raise BadArgument(f"{what} must be text of 1 to {limit} characters")
    if len(text) > limit:
        raise TooLong(f"{what} is longer than {limit} characters")
    try:
        is_valid = is_text(text.encode())
    except UnicodeError:  # half a character, which only CPython's text can hold
        is_valid = False
    if not is_valid:
        raise BadArgument(f"{what} is not valid Unicode")


def check_number(what: str, number: object, low: int, high: int) -> None:
    if type(number) is not int or not low <= number <= high:
        raise BadArgument(f"{what} must be a whole number from {low} to {high}")


def check_choice(what: str, choice: object, choices: tuple[str, ...] | list[str]) -> None:
    if choice not in choices:
        raise BadArgument(f"{what} must be one of: {', '.join(choices)}")


def check_solved(what: str, rules: type[Grid]) -> None:
    if not rules.is_solved():
        raise BadArgument(f"{what} needs the classic rules, with four in a line")


def grid_after(moves: object, cols: int, rows: int, rules: type[Grid] = Grid) -> Grid:
    if not isinstance(moves, list):
        raise BadArgument("moves must be a list of columns")
    grid = rules(cols, rows)
    for number in moves:
        try:
            grid.drop(move_of(number))
        except ValueError as error:
            raise BadArgument(f"move {len(grid.moves) + 1}: {error}")
    return grid


def is_text(data: bytes) -> bool:
    """Whether it is UTF-8. MicroPython alone lets surrogates, over-long forms and codes past
    U+10FFFF pass."""
    if not data or max(data) < 0x80:  # every console line comes here, and most are ASCII
        return True
    try:
        data.decode()
    except UnicodeError:
        return False
    lead = 0
    for byte in data:
        if byte == 0xC0 or byte == 0xC1 or byte > 0xF4:
            return False
        if (lead == 0xE0 and byte < 0xA0) or (lead == 0xED and byte >= 0xA0):
            return False
        if (lead == 0xF0 and byte < 0x90) or (lead == 0xF4 and byte >= 0x90):
            return False
        lead = byte
    return True
