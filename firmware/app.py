"""Builds the parts once, runs their tasks, and leaves a usable REPL however the game stops."""

import asyncio
from time import sleep_ms

from micropython import const

from firmware import VERSION
from firmware.hardware import serial
from firmware.hardware.watchdog import Watchdog
from firmware.system import loader
from firmware.system.faults import Faults
from firmware.system.log import Log
from firmware.system.supervisor import Supervisor
from firmware.system.uptime import Uptime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.display.panel import Panel
    from firmware.states.ui import Ui

_SKIP_HOLD_MS = const(2400)  # with the start before it, just under three seconds
_MAX_RESTARTS = const(3)
_FLUSH_MS = const(200)


class App:
    _panel: "Panel | None" = None
    ui: "Ui | None" = None

    def __init__(self) -> None:
        """Takes only what it needs to report that the rest cannot be built."""
        loader.begin_start()
        self.ports = [serial.usb(), serial.uart()]
        self.uptime = Uptime()
        self.log = log = Log(self.ports, self.uptime)
        self.faults = Faults(log, self.uptime)
        self.watchdog = Watchdog()
        self.supervisor = Supervisor(log, self.uptime, self.faults, self.watchdog, self._quiesce)
        self._first_run = True
        log.info("Connect Four: starting")

    def run(self) -> None:
        """Play until Ctrl-C. Calling it again continues the game."""
        first, self._first_run = self._first_run, False
        try:
            self.log.notice("started", f'"version":"{VERSION}"')
            if self.ui:
                self.ui.resume()
            why = (None if self.ui else self._build(first)) or self._play()
        except KeyboardInterrupt:
            why = "Stopped by Ctrl-C."
        except Exception as error:
            self.faults.record(error, "the start")
            self.faults.report()
            why = self._show("error", "The game cannot start.")
        while True:
            try:
                self.watchdog.stop()
                loader.drop()
                self.log.notice("stopped")
                for port in self.ports:
                    port.end_stream()
                    port.post(why + " Inspect `app`; `app.run()` continues the game.")
                self._quiesce()
                return
            except KeyboardInterrupt:
                pass  # editors send several

    def _build(self, may_skip: bool) -> str | None:
        """Returns why the game is skipped, if it is. Each part is imported when its turn comes,
        so that a fault is reported, and the menu waits only for what it needs."""
        log, faults, ports = self.log, self.faults, self.ports
        if may_skip and self.watchdog.timed_out:
            faults.record("it hung, and the watchdog reset the board", "the loop")

        from firmware.display.panel import Panel
        from firmware.game.words import log_change
        from firmware.storage.settings import Settings

        loader.keep()
        settings = Settings(log, lambda write: store.with_room(write))
        values = settings.values
        self._panel = panel = Panel(values, log)
        settings.listeners.append(panel.configure)
        if may_skip and (why := loader.load("hardware.button").why_skip(values, _SKIP_HOLD_MS)):
            return self._show("prompt", why)
        if may_skip and self.watchdog.restarts >= _MAX_RESTARTS:
            why = "The board keeps resetting, so the game is stopped; /crash.txt says why."
            return self._show("error", why)

        loader.drop()

        from firmware.coach.questions import Coach
        from firmware.hardware.buzzer import Buzzer
        from firmware.hardware.knob import Knob
        from firmware.states import menu  # noqa: F401
        from firmware.states.knob_games import KnobGames
        from firmware.states.ui import Ui
        from firmware.storage.store import FlashStore

        loader.keep()
        store = FlashStore(log)
        loader.drop()
        self.games = games = KnobGames(store)
        games.on_fault = faults.record
        games.listeners.append(lambda game, change: log_change(log, game, change))
        coach = Coach(log, lambda: ports[0].is_busy() or ports[1].is_busy())
        if values["input"] == "buttons" or values["knob_quarter_step"]:
            knob = loader.load("hardware.contacts").knob(values)
        else:
            knob = Knob(values)
        ui = Ui(games, settings, log, coach, knob, panel, Buzzer(values))
        ui.open()  # the menu shows, and the knob's events queue up

        from firmware.coach.replies import Replies
        from firmware.console.session import Session
        from firmware.service.service import Service
        from firmware.states import play  # noqa: F401  A game never waits for its code.

        loader.keep()
        coach.load_search()
        replies = Replies(games, coach, log, faults, lambda: ui.state.holds_knob_game)
        service = Service(ui, replies, store, self.supervisor, self.uptime)
        bodies = self.supervisor.bodies
        bodies.update(frames=ui.run_frames, knob=ui.run_knob, clock=service.run_clock)
        bodies.update(computer=coach.run, replies=replies.run)
        for port in ports:
            bodies[port.name + "_out"] = port.run
            bodies[port.name + "_in"] = Session(service, port, faults).run
        loader.end_start()
        self.ui = ui
        return None

    def _play(self) -> str:
        self.watchdog.start()  # only now: an editable install takes seconds to compile
        while True:
            try:
                # The tasks of an interrupted run are still queued in the old loop.
                asyncio.new_event_loop()
                asyncio.run(self.supervisor.run())
                return "The loop ended."
            except MemoryError as error:
                self.faults.record(error, "the loop")
                self.watchdog.feed()
                sleep_ms(50)

    def _show(self, sign: str, why: str) -> str:
        """Leave a sign on the panel, if that can be driven. Returns `why`."""
        try:
            getattr(loader.load("display.signs"), sign)(self._panel)
        except Exception as error:
            self.log.warning(f"the panel cannot be driven: {error}")
        return why

    def _quiesce(self) -> None:
        if self.ui:
            self.ui.buzzer.hush()
        for _ in range(_FLUSH_MS):
            for port in self.ports:
                while port.send_some():
                    pass
            if not any(port.backlog for port in self.ports):
                return
            sleep_ms(1)
