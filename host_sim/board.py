"""A whole simulated set, worked as a person works it: knob, plug and serial cable."""

import random
import re
import tempfile
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from host_sim import frames
from host_sim.chip import LIBRARIES, Chip
from host_sim.parts import Controls, Frame, LedPanel
from host_sim.shim.flash import Flash
from host_sim.wiring import Wiring

PRESS_MS = 80
HOLD_MS = 2500
_DETENT_MS = 50
_TAP_MS = 30  # a left or right button is down for this long, and then up
_REACH_MS = 150
_LET_GO_MS = 50
_LIFT_MS = 20  # a release is over when the contact has stopped bouncing
_ANSWER_MS = 300
_PATIENCE_MS = 120_000
_LOOK_MS = 5
_KEPT = 10_000  # frames and tones


class Board:
    """Time passes only inside its methods."""

    def __init__(
        self,
        flash: Path | None = None,
        seed: int | None = None,
        wiring: Wiring | None = None,
        on_serial: Callable[[bytes], None] = lambda data: None,
        start_ms: int = 0,
        libraries: Mapping[str, Path] = LIBRARIES,
        bot: Path | None = None,
        speed_up: Callable[[Any], None] = lambda kernel: None,
    ) -> None:
        """It is unplugged until `power_on`, or a `with`. `start_ms` is the first `ticks_ms`.

        `speed_up` gets the search's kernel, and may put machine code in its functions' place.
        """
        self._scratch = None
        if flash is None:
            self._scratch = tempfile.TemporaryDirectory(prefix="connect4-")
            flash = Path(self._scratch.name)
        self.flash = Flash(flash, bot)
        self.wiring = wiring or Wiring()
        self.entropy = random.Random(seed)
        self.libraries = libraries
        self.speed_up = speed_up
        self.on_serial = on_serial
        self.on_uart: Callable[[bytes], None] = lambda data: None
        self._panel = LedPanel(self.wiring)
        self.frame: Frame = self._panel.dark
        self.frames: deque[tuple[float, Frame]] = deque(maxlen=_KEPT)  # each with its `now_ms`
        self.tone_hz = 0
        self.tones: deque[tuple[float, int]] = deque(maxlen=_KEPT)
        self.resets = 0
        self.bounces = 0  # how often each contact chatters before it settles
        self._controls = Controls(self.wiring)
        self.grounded, self.driven = self._controls.at_rest(), self._controls.driven
        self._start_ms = start_ms
        self._earlier_ms = 0.0  # under earlier power-ups
        self._chip: Chip | None = None

    def __enter__(self) -> "Board":
        self.power_on()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Unplug it for good, and leave its flash to others."""
        self.power_off()
        self.flash.close()
        if self._scratch:
            self._scratch.cleanup()

    @property
    def chip(self) -> Chip:
        if self._chip is None:
            raise RuntimeError("the board is unplugged")
        return self._chip

    @property
    def now_ms(self) -> float:
        running_ms = self._chip.clock.us / 1000 - self._start_ms if self._chip else 0
        return self._earlier_ms + running_ms

    # The plug.

    def power_on(self, wait: bool = True) -> None:
        self._chip = Chip(self, self._start_ms)
        if wait:
            self.wait_until_ready()

    def power_off(self) -> None:
        if self._chip:
            self._chip.clock.cut()
            self._earlier_ms, self._chip = self.now_ms, None
        self._panel.switch_off()
        self.frame, self.tone_hz = self._panel.dark, 0

    def cut(self) -> None:
        self.power_off()
        self.power_on()

    # Time.

    def wait(self, ms: float) -> None:
        self.chip.run_for(round(ms * 1000))

    def wait_until(self, condition: Callable[[], Any], within_ms: float = _PATIENCE_MS) -> None:
        self._wait_until(condition, within_ms, only_looks=False)

    def _wait_until(self, condition: Callable[[], Any], within_ms: float, only_looks: bool) -> None:
        end = self.now_ms + within_ms

        def is_pending() -> bool:
            return self.now_ms < end and not condition()

        while not condition():
            if self.now_ms >= end:
                raise TimeoutError(f"still waiting after {within_ms} ms")
            self.chip.run_for(_LOOK_MS * 1000, is_pending if only_looks else None)

    def wait_until_ready(self) -> None:
        """Until the board takes input and shows it, or has stopped at the REPL."""
        self._wait_until(self._is_ready, _PATIENCE_MS, only_looks=True)
        self.wait(25)

    # The knob.

    def turn(self, detents: int, detent_ms: float = _DETENT_MS, let_go: bool = True) -> None:
        """Positive is clockwise. With `let_go`, a hand takes hold first and lets go after."""
        if let_go and detents:
            self.wait(_REACH_MS)
        for _ in range(abs(detents)):
            end = self.now_ms + detent_ms
            for pin, closed in self._controls.detent(detents > 0):
                self._move_contact(pin, closed)
                self.wait(min(detent_ms / 5, 5) if self._controls.has_encoder else _TAP_MS)
            self.wait(max(0, end - self.now_ms))
        if let_go and detents:
            self.wait(_LET_GO_MS)

    def hold_arrow(self, step: int, ms: float) -> None:
        """Keep the right button down, or for a negative `step` the left one."""
        if self._controls.has_encoder:
            raise ValueError("this board has no such button: wire it with input=buttons")
        for (pin, closed), wait_ms in zip(
            self._controls.detent(step > 0), (ms, _TAP_MS), strict=True
        ):
            self._move_contact(pin, closed)
            self.wait(wait_ms)

    def set_button(self, down: bool) -> None:
        closed = self._controls.grounds(down)
        if self._chip:
            self._move_contact(self.wiring.pin_button, closed)
        else:
            (self.grounded.add if closed else self.grounded.discard)(self.wiring.pin_button)

    def press(self, ms: float = PRESS_MS) -> None:
        self.set_button(True)
        self.wait(ms)
        self.set_button(False)
        self.wait(_LIFT_MS)
        self._see_the_answer()

    def hold(self, ms: float = HOLD_MS) -> None:
        self.press(ms)

    def play(self, moves: str) -> str:
        """Make each move of a string such as 44p4. Returns those that found no game."""
        words = re.findall(r"\D*\d", moves)
        for at, word in enumerate(words):
            self.wait_until_ready()
            if self.state != "play":
                return "".join(words[at:])
            view = self._ui.screen.view
            choices = [view.grid.word(move) for move in view.choices()]
            if word not in choices:
                kind = "column" if word.isdigit() else "move"
                raise ValueError(f"this game has no {kind} {word}")
            detents = choices.index(word) - view.choices().index(view.move)
            backwards = (
                self.chip.app.parts.settings.values["knob_reverse"] != self.wiring.knob_reverse
            )
            self.turn(detents * (-1 if backwards else 1))
            self.press()
            self.wait_until_ready()
        return ""

    # The serial cable.

    def type(self, data: bytes) -> None:
        self.chip.usb.type(data)

    def send(self, line: str | bytes) -> None:
        """Type a line, and let the board answer."""
        self.type(
            (line.encode(errors="surrogateescape") if isinstance(line, str) else line) + b"\r"
        )
        try:
            self._wait_until(self._has_answered, 20_000, only_looks=True)
            self.wait(120)
        except TimeoutError:
            pass  # it is hung, which its silence shows

    def has_unsent_output(self) -> bool:
        app = None if self.chip.at_repl else self.chip.app
        return bool(app and app.ports[0].backlog)

    # What can be seen.

    def picture(self) -> str:
        return frames.letters(self.frame, self.wiring.panel_width)

    @property
    def state(self) -> str:
        """The name of the screen; empty while none is running."""
        return self._ui.screen.NAME if self._ui else ""

    def screen(self) -> dict[str, Any] | None:
        """What the firmware's `get_screen` would say, if it is running."""
        return self._ui and self._ui.describe()

    @property
    def settings(self) -> dict[str, Any]:
        return self.chip.app.parts.settings.values

    # What the chip's pins lead to.

    def receive_usb(self, data: bytes) -> None:
        self.on_serial(data)

    def receive_uart(self, data: bytes) -> None:
        self.on_uart(data)

    def receive_bits(self, pin: int, timing: tuple[int, ...], data: bytes) -> None:
        if frame := self._panel.decode(pin, timing, data):
            self.frame = frame
            self.frames.append((self.now_ms, frame))

    def receive_tone(self, pin: int, hz: int) -> None:
        if pin == self.wiring.pin_buzzer and hz != self.tone_hz:
            self.tone_hz = hz
            self.tones.append((self.now_ms, hz))

    def note_reset(self) -> None:
        self.resets += 1
        self.tone_hz = 0

    @property
    def _ui(self) -> Any:
        # A person sees whether the board is ready, and where the disc is. A script has to ask.
        ui = None if self.chip.at_repl else getattr(self.chip.app, "ui", None)
        return ui if ui and ui.frames else None

    def _is_ready(self) -> bool:
        return bool(self.chip.at_repl or (self._ui and self._ui.screen.ready()))

    def _see_the_answer(self) -> None:
        """Erasing the flash takes time, for which a person waits."""
        end_ms = self.now_ms + _ANSWER_MS
        while self._is_behind_the_hand() and self.now_ms < end_ms:
            self.wait(5)
            if not self._is_behind_the_hand():
                self.wait(5)  # for the frame

    def _is_behind_the_hand(self) -> bool:
        if not (ui := self._ui):
            return False
        knob = self.chip.app.parts.knob
        return bool(ui.screen.way_out) or knob._told != knob._line or knob._tail != knob._head

    def _owes_an_answer(self) -> bool:
        return self.has_unsent_output() or bool(self.chip.app.calls.jobs.running)

    def _has_answered(self) -> bool:
        chip = self.chip
        listening = chip.at_repl or (chip.usb.awaited and not self._owes_an_answer())
        return listening and not chip.usb.inbox

    def _move_contact(self, pin: int, closed: bool) -> None:
        for _ in range(self.bounces):
            for level in (closed, not closed):
                self.chip.gpio.set_contact(pin, level)
                self.wait(0.15)
        self.chip.gpio.set_contact(pin, closed)
