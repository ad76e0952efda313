"""What every screen has in common, and what it may use."""

from firmware.display import icons
from firmware.hardware import buzzer
from firmware.screens import captions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.coach.questions import Questions
    from firmware.display.canvas import Canvas
    from firmware.display.panel import Panel
    from firmware.game.record import Game
    from firmware.hardware.knob import Knob
    from firmware.screens.knob_games import KnobGames
    from firmware.settings.settings import Settings
    from firmware.storage.store import FlashStore
    from firmware.system.log import Log


class Hand:
    """What the person at the knob is doing."""

    def __init__(self) -> None:
        self.idle_ms = 0  # since the last input
        self.held_ms = -1  # how long the button has been down
        self.is_spinning = False  # a turn has changed the screen, and the rest of it is ignored


class Parts:
    """What a screen may use."""

    screens: "tuple[type[Screen], ...]" = ()  # for a menu to find its entries among

    def __init__(
        self,
        games: "KnobGames",
        store: "FlashStore",
        settings: "Settings",
        log: "Log",
        questions: "Questions",
        knob: "Knob",
        panel: "Panel",
        buzzer: buzzer.Buzzer,
    ) -> None:
        self.games = games
        self.store = store
        self.settings = settings
        self.log = log
        self.questions = questions
        self.knob = knob
        self.panel = panel
        self.buzzer = buzzer
        self.hand = Hand()


class Screen:
    """A screen takes events and calls `leave` to name the next. It never reads a clock.

    It owns the questions that it asks the search, and they are cancelled when it is left.
    """

    NAME = ""
    CAPTION = ""  # what it shows, in words; `caption` can say more
    MENU = ""  # the name of the screen that offers it, if one does
    TITLE = ""  # of its entry there
    ICON = icons.BULB  # likewise; `draw_icon` can move

    has_long_press = False  # elsewhere a long press is a press like any other
    gives_way_to_demo = True  # False: it stays, however long nobody touches the knob
    any_input_leaves = False
    holds_knob_game = False  # the computer moves in that game only as this screen says
    silent = False
    needs_frames = True
    trial: "dict[str, Any] | None" = None  # settings that the panel takes while this is shown
    entry: str | None = None  # what is selected, where there is a choice
    label: str | None = None  # its name, which passes across the panel when the knob rests
    facts: dict | None = None  # what else it shows; a change makes a new dict
    swaps_inks = False  # whatever is drawn in yellow is shown in red, and the other way round
    way_out: "tuple[str, Game | None] | None" = None
    game: "Game"  # on a screen that is given one

    def __init__(self, parts: Parts, reason: str, game: "Game | None") -> None:
        """`reason` and `game` are what the screen before gave to `leave`."""
        self.parts = parts
        self.values = parts.settings.values
        self.age_ms = 0
        if game:
            self.game = game
        self.enter(reason)

    @classmethod
    def draw_icon(cls, canvas: "Canvas", ms: int) -> None:
        icons.draw(canvas, cls.ICON)

    def caption(self) -> str:
        """For the page and terminal. It follows `entry`, `facts`, the games and the settings."""
        return self.CAPTION or captions.capitalised(self.NAME) + "."

    def offered(self) -> "list[type[Screen]]":
        """The screens that have their place in this one's menu."""
        return [screen for screen in self.parts.screens if screen.MENU == self.NAME]

    def leave(self, reason: str, game: "Game | None" = None) -> None:
        """The next screen comes when this one has returned."""
        self.way_out = reason, game

    def say(self, text: str) -> None:
        self.parts.log.info(text)

    def refuse(self, why: str) -> None:
        self.parts.buzzer.play(buzzer.REFUSAL)
        self.say("refused: " + why)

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
