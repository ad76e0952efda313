"""The panel, the knob's keys and the serial log, in real time."""

import codecs
import sys
import time
from collections import deque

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


def draw(frame: Frame) -> Text:
    """Each LED is four characters wide and two high, with a gap on two sides."""
    text = Text(no_wrap=True)
    for y in range(8):
        for shape in ("▄▄▄ ", "███ "):
            for colour in frame[y * 8 : y * 8 + 8]:
                seen = "rgb({},{},{})".format(*frames.as_seen(colour))
                text.append(shape, seen if any(colour) else _UNLIT)
            text.append("\n")
    text.rstrip()
    return text


class Terminal(App[None]):
    TITLE = "Connect Four"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    CSS = """
    #left { width: 36; }
    #panel { height: 19; padding: 0 0 0 1; background: black; border: round $primary; }
    #help { padding: 0 1; color: $text-muted; }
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

    def __init__(self, board: Board) -> None:
        super().__init__()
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
            with Vertical(id="left"):
                yield Static(id="panel")
                yield Static("One bar: play the computer.\nTwo bars: two players.", id="help")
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
            self.query_one("#panel", Static).update(draw(board.frame), layout=False)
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


def play(board: Board) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        print("connect4: playing needs a terminal; for a script, use `run`", file=sys.stderr)
        return 2
    terminal = Terminal(board)
    with board:
        terminal.run()
    return terminal.return_code or 0
