"""What every screen has in common."""

from firmware.display.canvas import Canvas

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.game.record import Game
    from firmware.states.machine import Machine


class State:
    """A screen takes events and calls `ui.leave` to name the next. It never reads a clock."""

    holds = False  # a long press means something here; elsewhere it is a press like any other
    yields = True  # gives way to the demo
    wakes = False  # any input only returns to the menu
    silent = False
    still = False  # needs no frames

    def __init__(self, ui: "Machine") -> None:
        self.ui = ui
        self.age_ms = 0

    def ready(self) -> bool:
        """Whether a press that begins now will count."""
        return True

    def turn(self, step: int) -> None:
        """One detent: 1 is clockwise, -1 the other way."""

    def press(self) -> None:
        pass

    def hold(self) -> None:
        pass

    def tick(self, ms: int) -> None:
        """Time has passed, and `age_ms` has grown by it."""

    def game_ended(self, game: "Game") -> None:
        """One of the knob's games was stopped."""

    def draw(self, canvas: Canvas) -> None:
        pass

    def exit(self) -> None:
        pass
