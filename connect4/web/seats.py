"""Which device plays which side of each game.

A device gets a seat by starting the game, by an invitation for that seat, or by choosing a free
one. Everyone else watches. A program names no device, and may move any side.
"""

import logging
from collections.abc import Callable, Collection
from pathlib import Path

from pydantic import TypeAdapter

from connect4.web.errors import Refusal
from connect4.web.models import KNOB

SEATS = ("both", "1", "2", "none")
WAYS = ("choice", "invitation", "takeover")
DEVICE = r"^[\w-]{1,64}$"
_REMEMBERED_GAMES = 500
_KNOB_ALONE = "knob, against the computer"
# For each game, the device that has each colour. Colours last through a rematch; numbers do not.
_Holders = TypeAdapter(dict[str, dict[str, str]])

_log = logging.getLogger("connect4")


class Seats:
    """`game` is always the firmware's state, and a side is "1" or "2"."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._games: dict[str, dict[str, str]] = {}
        self.on_change: Callable[[dict], None] = lambda game: None
        try:
            if file and file.exists():
                self._games = _Holders.validate_json(file.read_bytes())
        except (OSError, ValueError):
            _log.warning(f"{file} cannot be read, so every seat is free")

    def holders(self, game: dict) -> dict[str, str]:
        """The device of each side that is taken."""
        held = self._games.get(_key(game), {})
        return {side: held[colour] for side, colour in _people(game).items() if colour in held}

    def seat_of(self, game: dict, device: str) -> str:
        sides = [side for side, holder in self.holders(game).items() if holder == device]
        return ("none", *sides[:1], "both")[len(sides)]

    def check(self, game: dict, device: str | None, sides: Collection[str] = "12") -> None:
        """Raises Refusal, unless the people among those sides are the device's."""
        holders = self.holders(game)
        if device and any(holders.get(side) != device for side in _people(game) if side in sides):
            raise Refusal(409, "NoSeat", "this device does not play that side")

    def sit(self, game: dict, device: str, seat: str, way: str = "choice") -> None:
        """It leaves any other seat. Raises Refusal.

        An invitation changes nothing for a device that has a seat, and takes a side from one that
        has both. From any other, only a takeover does: the invited has confirmed that.
        """
        if way != "choice" and self.seat_of(game, device) != "none":
            return
        people, holders = _people(game), self.holders(game)
        wanted = [side for side in people if seat in (side, "both")]
        if not wanted and seat != "none":
            raise Refusal(422, "BadArgument", f"no person plays side {seat}")
        for side in wanted:
            if holders.get(side, device) != device and way != "takeover":
                is_spare = seat != "both" and self.seat_of(game, holders[side]) == "both"
                if not (way == "invitation" and is_spare):
                    raise Refusal(409, "SeatTaken", "another device has that seat")
        kept = {side: holder for side, holder in holders.items() if holder != device}
        seated = kept | dict.fromkeys(wanted, device)
        self._put(game, {people[side]: holder for side, holder in seated.items()})

    def carry(self, game: dict, rematch: dict) -> None:
        if held := self._games.get(_key(game)):
            self._put(rematch, dict(held))

    def free_at_knob(self, but: Collection[str | None]) -> None:
        """The knob's games share an id, so at the end of one, only `but` stay for the next."""
        for key in {KNOB, _KNOB_ALONE} & self._games.keys():
            held = self._games[key]
            self._games[key] = {colour: one for colour, one in held.items() if one in but}
            self._save()

    def _put(self, game: dict, held: dict[str, str]) -> None:
        self._games.pop(_key(game), None)
        self._games[_key(game)] = held
        if len(self._games) > _REMEMBERED_GAMES:
            del self._games[next(iter(self._games))]
        self._save()
        self.on_change(game)

    def _save(self) -> None:
        if not self._file:
            return
        partial = self._file.with_suffix(".partial")
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(_Holders.dump_json(self._games))
            partial.replace(self._file)
        except OSError as error:
            _log.warning(f"The seats will not outlast this server: {error}")


def _key(game: dict) -> str:
    """A seat beside a person at the knob is none in their game against the computer."""
    if game["id"] == KNOB:
        return _KNOB_ALONE if game["level"] else KNOB
    return "game " + game["id"]


def _people(game: dict) -> dict[str, str]:
    """The colour of each side that a person plays."""
    players = enumerate(game["players"], 1)
    return {str(number): one["colour"] for number, one in players if not one["computer"]}
