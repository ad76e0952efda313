"""Checks of a caller's arguments. Each raises the error that names the argument."""

from firmware.game import errors
from firmware.game.rules import Grid


def check_text(what: str, text: object, limit: int) -> None:
    if not isinstance(text, str) or not text:
        raise errors.BadArgument(f"{what} must be text of 1 to {limit} characters")
    if len(text) > limit:
        raise errors.TooLong(f"{what} is longer than {limit} characters")
    if not is_valid(text):
        raise errors.BadArgument(f"{what} is not valid Unicode")


def check_number(what: str, number: object, low: int, high: int) -> None:
    if type(number) is not int or not low <= number <= high:
        raise errors.BadArgument(f"{what} must be a whole number from {low} to {high}")


def check_choice(what: str, choice: object, choices: tuple[str, ...]) -> None:
    if choice not in choices:
        raise errors.BadArgument(f"{what} must be one of: {', '.join(choices)}")


def grid_after(moves: object, cols: int, rows: int) -> Grid:
    if not isinstance(moves, list):
        raise errors.BadArgument("moves must be a list of columns")
    grid = Grid(cols, rows)
    for column in moves:
        try:
            grid.drop(column if type(column) is int else -1)
        except ValueError as error:
            raise errors.BadArgument(f"move {len(grid.moves) + 1}: {error}")
    return grid


def is_valid(text: str) -> bool:
    """MicroPython decodes surrogates, over-long forms and codes past U+10FFFF without complaint.

    This goes by the byte, since it also keeps for good each character that a loop yields.
    """
    try:
        data = text.encode()
    except UnicodeError:
        return False
    if not data or max(data) < 0x80:  # every console line comes here, and most are ASCII
        return True
    lead = 0
    for byte in data:
        if byte == 0xC0 or byte == 0xC1 or byte > 0xF4:
            return False
        if byte < 0xA0 and lead == 0xE0 or byte >= 0xA0 and lead == 0xED:
            return False
        if byte < 0x90 and lead == 0xF0 or byte >= 0x90 and lead == 0xF4:
            return False
        lead = byte
    return True
