"""Builds the parts, starts the tasks, and leaves a usable REPL however the game stops."""

import asyncio
import gc
from time import sleep_ms

from micropython import const

from firmware import heap
from firmware.console.log import Log
from firmware.display import signs
from firmware.display.canvas import Canvas
from firmware.display.panel import Panel
from firmware.hardware import serial
from firmware.hardware.button import held_down
from firmware.hardware.buzzer import Buzzer
from firmware.hardware.watchdog import Watchdog
from firmware.storage.settings import Settings
from firmware.supervisor import Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_BOOK = "/firmware/ai/book.bin"
_SKIP_HOLD_MS = const(2400)  # with the start before it, just under three seconds
_MAX_RESTARTS = const(3)
_FLUSH_MS = const(200)


class App:
    def __init__(self) -> None:
        """Takes only what it needs to show a sign; `run` builds the game."""
        self.ports = [serial.usb(), serial.uart()]
        self.log = Log(self.ports)
        self.log.info("Connect Four: starting")
        self.settings = Settings(self.log)
        self.panel = Panel(self.settings.values)
        self.buzzer = Buzzer(self.settings.values)
        self.watchdog = Watchdog()
        self.supervisor = Supervisor(self.log, self.watchdog, self._quiesce)
        self._first_run = True
        self._built = False

    def run(self) -> None:
        """Play until Ctrl-C. Calling it again continues the game."""
        try:
            why = self._reason_to_skip() or self._play()
        except KeyboardInterrupt:
            why = "Stopped by Ctrl-C."
        except Exception as error:
            self.supervisor.record("the start", error)
            self._show(signs.error)
            why = "The game cannot start."
        while True:
            try:
                self.watchdog.stop()
                for port in self.ports:
                    port.post(why + " Inspect `app`; `app.run()` continues the game.")
                self._quiesce()
                return
            except KeyboardInterrupt:
                pass  # editors send several

    def _reason_to_skip(self) -> str | None:
        first, self._first_run = self._first_run, False
        if not first:
            return None
        if self.watchdog.timed_out:
            self.supervisor.record("the loop", "it hung, and the watchdog reset the board")
        if held_down(self.settings.values["pin_button"], _SKIP_HOLD_MS):
            self._show(signs.prompt)
            return "The button was held at power-up, so the game is skipped."
        if self.watchdog.restarts >= _MAX_RESTARTS:
            self._show(signs.error)
            return "The board keeps resetting, so the game is stopped; /crash.txt says why."
        return None

    def _play(self) -> str:
        # The tasks of an interrupted run are still queued in the old loop.
        asyncio.new_event_loop()
        if self._built:
            self.games.catch_up()
            self.ui.resume()
        else:
            self._build_menu()
            self._build_rest()
        self.watchdog.start()  # only now: an editable install takes seconds to compile
        asyncio.run(self.supervisor.run())
        return "The loop ended."

    def _build_menu(self) -> None:
        """As little as it takes to show the menu. The knob's events queue up from then on."""
        from firmware.computer import Computer
        from firmware.console import report
        from firmware.game import Games
        from firmware.hardware.knob import Knob
        from firmware.states.machine import Machine
        from firmware.storage.store import FlashStore

        log, settings = self.log, self.settings
        self.games = games = Games(FlashStore(log))
        games.listeners.append(lambda game, change: report.log_change(log, game, change))
        settings.listeners.append(lambda: self.panel.configure(settings.values))
        self.computer = Computer(games, log, self.supervisor.record)
        knob = Knob(settings.values)
        self.ui = Machine(games, settings, log, self.computer, knob, self.panel, self.buzzer)
        self.ui.open()

    def _build_rest(self) -> None:
        from firmware.ai.engine import Engine

        gc.collect()
        self.computer.engine = Engine(_BOOK)
        usb, uart = self.ports
        self.computer.should_defer = lambda: usb.is_busy() or uart.is_busy()

        from firmware.console.session import Session
        from firmware.states import game_over, play  # noqa: F401  A game never waits for its code.

        bodies = self.supervisor.bodies
        bodies["frames"] = self.ui.run_frames
        bodies["knob"] = self.ui.run_knob
        bodies["computer"] = self.computer.run
        bodies["clock"] = self._run_clock
        for port in self.ports:
            bodies[port.name + "_out"] = port.run
            bodies[port.name + "_in"] = Session(self, port).run
        self._built = True
        # From here on the loop collects at moments of its own choosing; see boot.py.
        gc.threshold(-1)
        heap.collect()

    async def _run_clock(self) -> None:
        told = self.log.seconds
        while True:
            await asyncio.sleep_ms(1000)
            passed, told = self.log.seconds - told, self.log.seconds
            self.games.pass_time(passed)

    def _show(self, sign: "Callable[[Canvas], None]") -> None:
        canvas = Canvas()
        sign(canvas)
        self.panel.show(canvas)

    def _quiesce(self) -> None:
        self.buzzer.hush()
        for _ in range(_FLUSH_MS):
            for port in self.ports:
                while port.send_some():
                    pass
            if not any(port.backlog for port in self.ports):
                return
            sleep_ms(1)
