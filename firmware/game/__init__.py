"""The rules and the games in progress. Needs no pins, clock or files."""

from firmware.game.errors import GameError
from firmware.game.games import Games
from firmware.game.record import KNOB

__all__ = ("KNOB", "GameError", "Games")
