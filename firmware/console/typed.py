"""What the groups of commands share."""

from firmware.game import KNOB, errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.game.record import Game
    from firmware.service.service import Service


class Group:
    """Each public method is the command of its name."""

    def __init__(self, service: "Service") -> None:
        self._service = service

    def _game(self, id: str) -> "Game":
        try:
            return self._service.games.find(KNOB if id.lower() in ("", KNOB) else id)
        except errors.UnknownGame:
            if id:
                raise
            raise ValueError("there is no game at the knob yet: press it to start one")


def split(text: str) -> tuple[str, str]:
    word, _, rest = text.strip().partition(" ")
    return word, rest.strip()


def number(text: str, what: str, low: int, high: int) -> int:
    if not (text.encode().isdigit() and len(text) < 10 and low <= int(text, 10) <= high):
        raise ValueError(f"{what} must be a number from {low} to {high}")
    return int(text, 10)
