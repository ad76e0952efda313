"""The words for games and their changes, in the log and at the console."""

from firmware.game import record
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.game.record import Game
    from firmware.system.log import Log


def name(game: "Game") -> str:
    return "game" if game.id == record.KNOB else "game " + to_json(game.id)


def mode(game: "Game") -> str:
    rules = "" if game.is_classic else game.rules.NAME + ", "
    if game.computer:
        return f"{rules}computer ({game.level}) plays {game.colour_of(game.computer)}"
    return rules + "two players"


def standing(game: "Game") -> str:
    if game.status == record.PLAYING:
        return game.colour_of(game.turn) + " to move"
    if game.status == record.WON:
        return game.colour_of(game.winner) + " wins" + ("" if game.credited else " with a stand-in")
    if game.status == record.WAITING:
        return "waiting for a second player"
    return game.status.replace("_", " ")


def change_logger(log: "Log") -> "Callable[[Game, str], None]":
    """A listener for `Games`."""
    return lambda game, change: _log_change(log, game, change)


def _log_change(log: "Log", game: "Game", change: str) -> None:
    count = len(game.moves)
    if change == "moved":
        colour, move = game.colour_of(game.last_mover), game.moves[-1]
        does = "drops in" if move < game.cols else "plays"
        log.info(f"{name(game)}: move {count}, {colour} {does} {game.rules.phrase(move)}")
    elif change == "created" or change == "joined":
        who = standing(game) if game.status == record.WAITING else mode(game)
        log.info(f"{name(game)}: {change}, {game.cols}x{game.rows}, {who}")
    elif change == "undone":
        log.info(f"{name(game)}: undo, back to move {count + 1}")
    elif change != "ended":
        log.debug(f"{name(game)}: {change}")
    if game.over:
        log.info(f"{name(game)}: result, {standing(game)} after {count} moves")
