"""What goes on while the bot thinks: the panel, the buzzer, the log and the watchdog.

The bot is an ordinary function, so no task runs until it returns, and a timer does all this. That
is on top of the bot's own calls, where a screen's drawing would not fit the C stack. So the last
picture stays, and one pixel of it pulses.
"""

import builtins
from time import sleep_ms, ticks_diff, ticks_ms

import micropython
from micropython import const

from firmware.display import scenes
from firmware.display.canvas import OFF, RED, SIZE, WHITE
from firmware.game.position import MOVE_MS
from firmware.hardware.chip import IN_BOT, hold_pin_interrupts
from firmware.hardware.ticker import Ticker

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

_GRACE_MS = const(200)  # for a bot to see that its time is up, and to return
_FRAME_MS = const(50)
_PULSE_MS = const(400)
_SIGN_MS = const(900)
_SIGN_BLINK_MS = const(180)
# The C stack has 7,936 bytes. These leave room for a frame with the knob's interrupt on top of it,
# and for a frame alone.
_KNOB_STACK_BYTES = const(5300)
_FRAME_STACK_BYTES = const(6700)
_RESERVE_BYTES = const(3000)
_LONGEST_LINE = const(200)
_PRINT = print


class Meanwhile:
    def __init__(self, needs: "Needs") -> None:
        self.ui, parts, self._ports, self.watchdog = needs
        self.log, self.knob = parts.log, parts.knob
        self._panel, self._buzzer = parts.panel, parts.buzzer
        self.ticker = Ticker(self._tick)
        self._began_ms = self._frame_ms = ticks_ms()
        self._unprinted = ""  # the start of a line
        self._is_printing = False
        self._reserve = bytearray(_RESERVE_BYTES)  # to clear up after a bot that has taken the rest
        # The disc that waits above the board pulses, or on other screens the top right corner.
        cells = self.ui.canvas.cells
        lit = [(x, cells[x] >> 8) for x in range(SIZE) if cells[x]]
        self._x, self._ink = lit[0] if lit else (SIZE - 1, WHITE)

    def start(self) -> None:
        self.watchdog.note(IN_BOT)
        self.watchdog.feed()
        self._show()
        builtins.print = self._print
        self.ticker.start(_FRAME_MS)

    def finish(self) -> None:
        """After the ticker has stopped."""
        self._reserve = None
        builtins.print = _PRINT
        hold_pin_interrupts(False)
        self.knob.arm()  # MicroPython ends an interrupt that has found no room on the stack
        if self._unprinted:
            self.log.info("bot: " + self._unprinted)

    def time_left_ms(self) -> int:
        return MOVE_MS - ticks_diff(ticks_ms(), self._began_ms)

    def error(self) -> None:
        """A cross blinks in red and white."""
        self._send()
        canvas, self._ink = self.ui.canvas, OFF
        for ms in range(0, _SIGN_MS, _SIGN_BLINK_MS):
            canvas.clear()
            ink = RED if scenes.blink(ms, _SIGN_BLINK_MS) else WHITE
            for step in range(1, SIZE - 1):
                canvas.dot(step, step, ink)
                canvas.dot(step, SIZE - 1 - step, ink)
            self._show()
            sleep_ms(_SIGN_BLINK_MS)

    def _tick(self) -> bool:
        """True when the time is up. If the bot goes on even then, the watchdog ends it."""
        if ticks_diff(ticks_ms(), self._began_ms) > MOVE_MS + _GRACE_MS:
            return True
        self.watchdog.feed()
        stack_bytes = micropython.stack_use()  # pyright: ignore[reportAttributeAccessIssue]
        if stack_bytes > _KNOB_STACK_BYTES:
            hold_pin_interrupts(True)
        if stack_bytes <= _FRAME_STACK_BYTES:
            self._show()
        return False

    def _show(self) -> None:
        now_ms, state, canvas = ticks_ms(), self.ui.screen, self.ui.canvas
        self._buzzer.tick(ticks_diff(now_ms, self._frame_ms), not state.silent)
        self._frame_ms = now_ms
        if state.needs_frames:
            level = scenes.pulse(ticks_diff(now_ms, self._began_ms), _PULSE_MS)
            canvas.dot(self._x, 0, self._ink, level)
            self._panel.show(canvas, state.trial)
        if not self._is_printing:
            for port in self._ports:
                port.send_some()

    def _send(self) -> None:
        for port in self._ports:
            while port.send_some():
                pass

    def _print(self, *values: object, sep: str = " ", end: str = "\n", **_: object) -> None:
        lines = (self._unprinted + sep.join([str(value) for value in values]) + end).split("\n")
        self._unprinted = lines.pop() if len(lines[-1]) < _LONGEST_LINE else ""
        self._is_printing = True
        try:
            for line in lines:
                self.log.info("bot: " + line)
            self._send()  # now, since the bot may be about to hang
        finally:
            self._is_printing = False
