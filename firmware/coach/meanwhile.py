"""What goes on while the bot thinks: the panel, the buzzer, the log and the watchdog.

The bot is an ordinary function, so no task runs until it returns. All this is done whenever it uses
a position or prints. That is on top of the bot's own calls, where a screen's drawing would not fit
the C stack. So the last picture stays, and one pixel of it pulses.
"""

from time import sleep_ms, ticks_diff, ticks_ms

import micropython
from micropython import const

from firmware.display import scenes
from firmware.display.canvas import OFF, RED, SIZE, WHITE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from firmware.display.canvas import Canvas
    from firmware.display.panel import Panel
    from firmware.hardware.buzzer import Buzzer
    from firmware.hardware.chip import Watchdog
    from firmware.hardware.knob import Knob
    from firmware.hardware.serial import Port
    from firmware.system.log import Log

    class Screens(Protocol):
        canvas: Canvas  # as last drawn

        @property
        def screen(self) -> Any: ...

    class Parts(Protocol):
        log: Log
        panel: Panel
        knob: Knob
        buzzer: Buzzer

    Needs = tuple[Screens, Parts, list[Port], Watchdog]

_LIMIT_MS = const(10_000)
_FRAME_MS = const(40)
_PULSE_MS = const(400)
_SIGN_MS = const(900)
_SIGN_BLINK_MS = const(180)
# The C stack has 7,936 bytes. These leave room for the knob's interrupt: on top of making a
# position, and on top of a frame.
_MAX_STACK_BYTES = const(6500)
_FRAME_STACK_BYTES = const(5600)
_LONGEST_LINE = const(200)


class Meanwhile:
    def __init__(self, needs: "Needs") -> None:
        self.ui, parts, self._ports, self.watchdog = needs
        self.log, self.knob = parts.log, parts.knob
        self._panel, self._buzzer = parts.panel, parts.buzzer
        self.nodes = 0  # the positions that the bot has made
        self._began_ms = self._frame_ms = ticks_ms()
        self._unprinted = ""  # the start of a line
        # The disc that waits above the board pulses, or on other screens the top right corner.
        cells = self.ui.canvas.cells
        lit = [(x, cells[x] >> 8) for x in range(SIZE) if cells[x]]
        self._x, self._ink = lit[0] if lit else (SIZE - 1, WHITE)

    def attend(self, made: int) -> None:
        """`made` counts new positions. Raises if the bot has gone too far."""
        self.nodes += made
        stack_bytes = micropython.stack_use()  # pyright: ignore[reportAttributeAccessIssue]
        if stack_bytes > _MAX_STACK_BYTES:
            raise RuntimeError("the bot's calls are nested too deeply for a Pico's stack")
        now_ms = ticks_ms()
        if ticks_diff(now_ms, self._began_ms) > _LIMIT_MS:
            raise SystemExit("the bot took over ten seconds")  # `except Exception` lets this by
        if ticks_diff(now_ms, self._frame_ms) >= _FRAME_MS:
            self.watchdog.feed()
            if stack_bytes <= _FRAME_STACK_BYTES:
                self.show()

    def show(self) -> None:
        now_ms, state, canvas = ticks_ms(), self.ui.screen, self.ui.canvas
        self._buzzer.tick(ticks_diff(now_ms, self._frame_ms), not state.silent)
        self._frame_ms = now_ms
        if state.needs_frames:
            level = scenes.pulse(ticks_diff(now_ms, self._began_ms), _PULSE_MS)
            canvas.dot(self._x, 0, self._ink, level)
            self._panel.show(canvas, state.trial)
        for port in self._ports:
            port.send_some()

    def print(self, *values: object, sep: str = " ", end: str = "\n", **_: object) -> None:
        lines = (self._unprinted + sep.join([str(value) for value in values]) + end).split("\n")
        self._unprinted = lines.pop() if len(lines[-1]) < _LONGEST_LINE else ""
        for line in lines:
            self.log.info("bot: " + line)
        for port in self._ports:  # now, since the bot may be about to hang
            while port.send_some():
                pass
        self.attend(0)

    def flush(self) -> None:
        if self._unprinted:
            self.log.info("bot: " + self._unprinted)

    def error(self) -> None:
        """A cross blinks in red and white."""
        canvas, self._ink = self.ui.canvas, OFF
        for ms in range(0, _SIGN_MS, _SIGN_BLINK_MS):
            canvas.clear()
            ink = RED if scenes.blink(ms, _SIGN_BLINK_MS) else WHITE
            for step in range(1, SIZE - 1):
                canvas.dot(step, step, ink)
                canvas.dot(step, SIZE - 1 - step, ink)
            self.show()
            sleep_ms(_SIGN_BLINK_MS)
