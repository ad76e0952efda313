"""The files of a board that holds all that the stated limits allow."""

from firmware.game.games import MAX_ID, MAX_NAME
from firmware.game.record import CREATURES, HISTORY_LENGTH, MAX_ACTIVE, Game
from tools.stress.littlefs_flash import Chip, Firmware, settle

NAME = "😀" * MAX_NAME
# Fills a board of 12x12 with no line of four: YYRRYYRR... and the other way in the next row.
_ROWS = ((0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11), (2, 0, 3, 1, 6, 4, 7, 5, 10, 8, 11, 9))
FULL_BOARD = bytes(column for row in _ROWS * 6 for column in row)


def longest_id(number: int) -> str:
    return chr(0x1F400 + number) * MAX_ID


def largest_game(number: int, moves: int) -> Game:
    game = Game(longest_id(number), [NAME, NAME], "yellow", 12, 12)
    game.moves, game.time = FULL_BOARD[:moves], 1_800_000_000_000
    game.status = "draw" if game.moves == FULL_BOARD else "playing"
    return game


def fill(firmware: Firmware, games: object, past: int, active: int) -> None:
    """Past games take the first ids. Each active one lacks its last four moves."""
    for number in range(past + active):
        firmware.store.save(largest_game(number, 144 if number < past else 140))
        settle(games)


def files(past: int = HISTORY_LENGTH, active: int = MAX_ACTIVE) -> dict[str, bytes]:
    firmware = Firmware()
    fill(firmware, firmware.boot(Chip(), format=True), past, active)
    for number, creature in enumerate(CREATURES):
        firmware.store.progress().rename(creature, NAME[1:] + chr(0x1F400 + number))
    firmware.store.save_progress()
    return firmware.files()
