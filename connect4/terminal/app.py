"""`connect4` without a command: the panel, the knob's keys and the serial log, in real time."""

import codecs
import sys
import textwrap
import time
from argparse import Namespace
from collections import deque

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Footer, Input, RichLog, Static

from connect4 import home
from connect4.engine.kernels import speed_up
from host_sim import frames
from host_sim.board import HOLD_MS, PRESS_MS, Board
from host_sim.parts import Frame

_TICK_S = 1 / 40
_MAX_TICK_MS = 60  # when the search is slower here than on a Pico, time waits for it
_DETENT_MS = 12
_REPEAT_S = 0.8  # a key that is held down repeats within this time, even at first
_MAX_WAITING_PRESSES = 3
_CAPTION_ROWS = 5  # that a window must have to spare for the large picture
_MIN_WIDTH = 36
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


def draw(frame: Frame, width: int = 8, in_colour: bool = True, compact: bool = False) -> Text:
    """Each LED is four characters wide and two high; compact or on a large panel, two and one."""
    text, brightest = Text(no_wrap=True), max(map(max, frame))
    compact = compact or _is_large(frame, width)
    for start in range(0, len(frame), width):
        for line in range(1 if compact else 2):
            for colour in frame[start : start + width]:
                letter = frames.letter(colour, brightest)
                if in_colour:
                    seen = "rgb({},{},{})".format(*frames.as_seen(colour))
                    kind, style = "", seen if any(colour) else _UNLIT
                else:
                    kind, style = letter.upper(), "dim" if letter.islower() else ""
                small, large = _SMALL_SHAPES.get(kind, "■ "), _SHAPES.get(kind, _SOLID)[line]
                text.append(small if compact else large, style)
            text.append("\n")
    text.right_crop(1)
    return text


def _letter(key: str, action: str, description: str) -> list[Binding]:
    """In either case."""
    capital = Binding(f"{key.upper()},shift+{key}", action, show=False)
    return [Binding(key, action, description), capital]


class Terminal(App[None]):
    TITLE = "Connect Four"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    CSS = """
    #panel { height: auto; padding: 0 0 0 1; background: black; border: round $primary; }
    #caption { padding: 0 1; max-width: 100vw; }
    RichLog { border: round $primary; scrollbar-size-vertical: 1; overflow-x: hidden; }
    """
    BINDINGS = [
        Binding("left", "turn(-1)", "turn", key_display="←"),
        Binding("right", "turn(1)", "turn", key_display="→"),
        Binding("space", "press", "press"),
        Binding("down,enter", "press", show=False),
        *_letter("h", "hold", "long press"),
        *_letter("c", "console", "console"),
        Binding("escape", "knob", show=False),
        *_letter("p", "cut", "pull the plug"),
        *_letter("q", "quit", "quit"),
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]

    def __init__(self, board: Board) -> None:
        super().__init__()
        self._said = ""
        self._board = board
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._serial = ""
        self._shown: tuple[Frame, bool] | None = None
        self._last_key = ("", 0.0)  # its action, and when it came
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
                left.styles.width = max(_MIN_WIDTH, 4 + width * cell)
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
        self._note_key("turn")
        self._gestures.append(("turn", step))

    def action_press(self) -> None:
        """Quick presses look like a held key, so they count; but only a few may wait their turn."""
        press, latest = ("press", PRESS_MS), list(self._gestures)[-_MAX_WAITING_PRESSES:]
        self._note_key("press")
        if latest.count(press) < _MAX_WAITING_PRESSES:
            self._gestures.append(press)

    def action_hold(self) -> None:
        if self._note_key("hold"):
            self._gestures.append(("press", HOLD_MS))

    def action_console(self) -> None:
        self.query_one(Input).focus()

    def action_knob(self) -> None:
        self.set_focus(None)

    def action_cut(self) -> None:
        if self._note_key("cut"):
            self._board.cut()

    def write_log(self, line: str) -> None:
        self.query_one(RichLog).write(Text(line))

    def _note_key(self, action: str) -> bool:
        """False if this is only the repeat of a key that is held down."""
        (last, last_s), now_s = self._last_key, time.monotonic()
        self._last_key = action, now_s
        return action != last or now_s - last_s > _REPEAT_S

    def _receive(self, data: bytes) -> None:
        self._serial += self._decoder.decode(data)

    def _tick(self) -> None:
        if not self.query("#panel"):  # the app is closing
            return
        board, now_s = self._board, time.monotonic()
        end_ms = board.now_ms + min((now_s - self._last_s) * 1000, _MAX_TICK_MS)
        self._last_s = now_s
        self._move_hand()
        board.wait(max(0, end_ms - board.now_ms))
        self._show()
        *lines, self._serial = self._serial.split("\n")
        for line in lines:
            self.write_log(line.rstrip("\r"))

    def _show(self) -> None:
        """The picture shrinks with the window, and at last gives way to the caption."""
        board, panel = self._board, self.query_one("#panel", Static)
        screen, width = board.screen(), board.wiring.panel_width
        said = screen["caption"] if screen else "The game is not running."
        said += _LEGEND * self.no_color
        rows, room = len(board.frame) // width, self.size.height - 3  # the border and the footer
        compact = _is_large(board.frame, width) or 2 * rows + _CAPTION_ROWS > room
        columns = max(_MIN_WIDTH, 4 + width * (2 if compact else 4))
        lines = sum(len(textwrap.wrap(line, columns - 2)) for line in said.splitlines())
        too_low = rows + lines > room
        panel.display = not too_low and columns <= self.size.width
        if not panel.display:
            said = f"The window is too small: make it {'higher' if too_low else 'wider'}.\n{said}"
        if (board.frame, compact) != self._shown:
            resized = not self._shown or compact != self._shown[1]
            self._shown = board.frame, compact
            panel.update(draw(board.frame, width, not self.no_color, compact), layout=resized)
        if said != self._said:
            self._said = said
            self.query_one("#caption", Static).update(said)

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


def simulated_board(options: Namespace) -> Board:
    # Settings that suit another wiring would scramble the usual board's picture.
    is_clean = options.clean or options.wiring and not options.flash
    flash = None if is_clean else options.flash or home.data_folder() / "flash"
    return Board(flash, options.seed, options.wiring, bot=options.bot, speed_up=speed_up)


def play(options: Namespace) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        print("connect4: playing needs a terminal; for a script, use `run`", file=sys.stderr)
        return 2
    with simulated_board(options) as board:
        terminal = Terminal(board)
        terminal.run()
    return terminal.return_code or 0
