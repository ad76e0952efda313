"""Words that the screens' captions share."""

from firmware.game import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.game.record import Game

CHOOSE = "Turn to choose, then press."

_ENDINGS = {
    record.DRAW: "It's a draw",
    record.STOPPED: "Ended unfinished",
    record.TIMED_OUT: "Timed out",
}


def colour(name: str, settings: "dict[str, Any]") -> str:
    """As the panel shows it."""
    return "blue" if name == "red" and settings["palette"] == "colour_blind" else name


def who(game: "Game", player: int, settings: "dict[str, Any]") -> str:
    name, shown = game.names[player - 1], colour(game.colour_of(player), settings)
    if name.lower() == game.colour_of(player):
        return capitalised(shown)
    return f"{name} ({shown})"


def standing(game: "Game", settings: "dict[str, Any]") -> str:
    if game.status in _ENDINGS:
        return _ENDINGS[game.status]
    if game.winner and not game.credited:
        return "Medium had to move for the bot, so this is not the bot's win"
    if game.winner:
        return who(game, game.winner, settings) + " wins"
    return who(game, game.turn, settings) + (" is thinking" if game.computers_turn else " to move")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
