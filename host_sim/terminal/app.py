"""The panel, the knob's keys and the serial log, in real time."""

import codecs
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Footer, Input, RichLog, Static

from host_sim import frames
from host_sim.board import HOLD_MS, PRESS_MS, Board
from host_sim.parts import Frame

_TICK_S = 1 / 40
_MAX_TICK_MS = 60  # when the search is slower here than on a Pico, time waits for it
_DETENT_MS = 12
_UNLIT = "rgb(38,38,44)"
# An LED's two lines. Without colour, the shape alone tells what it shows.
_SOLID = ("▄▄▄ ", "███ ")
_SHAPES = {
    ".": ("    ", " ·  "),
    "R": ("┏━┓ ", "┗━┛ "),
    "B": ("░░░ ", "░░░ "),
    "G": ("╲ ╱ ", "╱ ╲ "),
    "W": (" ╻  ", "╺╋╸ "),
}
_SMALL_SHAPES = {".": "· ", "R": "◯ ", "B": "░░", "G": "╳ ", "W": "╋ "}
_LEGEND = "\nSolid is yellow, a ring is red."


def _is_large(frame: Frame, width: int) -> bool:
    return width > 8 or len(frame) // width > 8


def draw(frame: Frame, width: int = 8, in_colour: bool = True) -> Text:
    """Each LED is four characters wide and two high; on a large panel, two and one."""
    text, large, brightest = Text(no_wrap=True), _is_large(frame, width), max(map(max, frame))
    for start in range(0, len(frame), width):
        for line in range(1 if large else 2):
            for colour in frame[start : start + width]:
                letter = frames.letter(colour, brightest)
                if in_colour:
                    seen = "rgb({},{},{})".format(*frames.as_seen(colour))
                    kind, style = "", seen if any(colour) else _UNLIT
                else:
                    kind, style = letter.upper(), "dim" if letter.islower() else ""
                shape = _SMALL_SHAPES.get(kind, "■ ") if large else _SHAPES.get(kind, _SOLID)[line]
                text.append(shape, style)
            text.append("\n")
    text.right_crop(1)
    return text


class Terminal(App[None]):
    TITLE = "Connect Four"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    CSS = """
    #panel { height: auto; padding: 0 0 0 1; background: black; border: round $primary; }
    #caption { padding: 0 1; }
    RichLog { border: round $primary; scrollbar-size-vertical: 1; overflow-x: hidden; }
    """
    BINDINGS = [
        Binding("left", "turn(-1)", "turn", key_display="←"),
        Binding("right", "turn(1)", "turn", key_display="→"),
        Binding("space", f"press({PRESS_MS})", "press"),
        Binding("down,enter", f"press({PRESS_MS})", show=False),
        Binding("h", f"press({HOLD_MS})", "long press"),
        Binding("c", "console", "console"),
        Binding("escape", "knob", show=False),
        Binding("p", "cut", "pull the plug"),
        Binding("q", "quit", "quit"),
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]

    def __init__(self, board: Board, caption: Callable[[dict[str, Any], str], str]) -> None:
        """`caption` has the words for a screen and a palette."""
        super().__init__()
        self._caption, self._said = caption, ""
        self._board = board
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._serial = ""
        self._shown: Frame | None = None
        self._last_s = time.monotonic()
        # A terminal reports no key going up, so each press has its length from the start.
        self._gestures: deque[tuple[str, int]] = deque()
        self._release_ms: float | None = None
        board.on_serial = self._receive

    def compose(self) -> ComposeResult:
        with Horizontal():
            with Vertical() as left:
                width = self._board.wiring.panel_width
                cell = 2 if _is_large(self._board.frame, width) else 4
                left.styles.width = max(36, 4 + width * cell)
                yield Static(id="panel")
                yield Static(id="caption", markup=False)
            with Vertical():
                log = RichLog(max_lines=2000, wrap=True, min_width=20)
                log.can_focus, log.border_title = False, "serial log"
                yield log
                yield Input(placeholder="c: console (try help); Esc: knob")
        yield Footer()

    def on_mount(self) -> None:
        self.set_interval(_TICK_S, self._tick)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._board.type(event.value.encode() + b"\r")
        event.input.clear()

    def action_turn(self, step: int) -> None:
        self._gestures.append(("turn", step))

    def action_press(self, ms: int) -> None:
        self._gestures.append(("press", ms))

    def action_console(self) -> None:
        self.query_one(Input).focus()

    def action_knob(self) -> None:
        self.set_focus(None)

    def action_cut(self) -> None:
        self._board.cut()

    def _receive(self, data: bytes) -> None:
        self._serial += self._decoder.decode(data)

    def _tick(self) -> None:
        board, now_s = self._board, time.monotonic()
        end_ms = board.now_ms + min((now_s - self._last_s) * 1000, _MAX_TICK_MS)
        self._last_s = now_s
        self._move_hand()
        board.wait(max(0, end_ms - board.now_ms))
        if board.frame != self._shown:
            self._shown = board.frame
            picture = draw(board.frame, board.wiring.panel_width, not self.no_color)
            self.query_one("#panel", Static).update(picture, layout=not self._said)
        screen = board.screen()
        said = self._caption(screen, board.palette) if screen else "The game is not running."
        if said != self._said:
            self._said = said
            self.query_one("#caption", Static).update(said + _LEGEND * self.no_color)
        *lines, self._serial = self._serial.split("\n")
        for line in lines:
            self.query_one(RichLog).write(Text(line.rstrip("\r")))

    def _move_hand(self) -> None:
        board = self._board
        if self._release_ms is not None:
            if board.now_ms < self._release_ms:
                return
            board.press(0)
            self._release_ms = None
        while self._gestures and self._release_ms is None:
            kind, amount = self._gestures.popleft()
            if kind == "turn":
                board.turn(amount, _DETENT_MS, let_go=False)
            else:
                board.set_button(True)
                self._release_ms = board.now_ms + amount
