"""What every screen has in common, and what it may use."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from firmware.coach.questions import Coach
    from firmware.display.canvas import Canvas
    from firmware.display.panel import Panel
    from firmware.game.record import Game
    from firmware.hardware.buzzer import Buzzer
    from firmware.hardware.knob import Knob
    from firmware.states.knob_games import KnobGames
    from firmware.storage.settings import Settings
    from firmware.system.log import Log

    class Surroundings(Protocol):
        games: KnobGames
        settings: Settings
        log: Log
        coach: Coach
        knob: Knob
        panel: Panel
        buzzer: Buzzer
        idle_ms: int  # since the last input
        held_ms: int  # how long the button has been down, or -1

        def leave(self, reason: str, game: Game | None = None) -> None: ...
        def ignore_rest_of_spin(self) -> None: ...


class State:
    """A screen takes events and calls `ui.leave` to name the next. It never reads a clock.

    It owns the questions that it asks the coach, and they are cancelled when it is left.
    """

    has_long_press = False  # elsewhere a long press is a press like any other
    gives_way_to_demo = True
    any_input_leaves = False
    holds_knob_game = False  # the computer moves in that game only as this screen says
    silent = False
    needs_frames = True
    trial: "dict[str, Any] | None" = None  # settings that the panel takes while this is shown
    entry: str | None = None  # what is selected, where there is a choice
    facts: dict | None = None  # what else a caption needs; a change makes a new dict
    red_starts = False  # whatever is drawn for player 1 is then shown in red
    game: "Game"  # on a screen that is given one

    def __init__(self, ui: "Surroundings", reason: str, game: "Game | None") -> None:
        """`reason` and `game` are what the screen before gave to `leave`."""
        self.ui = ui
        self.age_ms = 0
        if game:
            self.game = game
        self.enter(reason)

    def enter(self, reason: str) -> None:
        pass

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

    def draw(self, canvas: "Canvas") -> None:
        pass

    def exit(self) -> None:
        pass
