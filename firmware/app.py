"""Builds the parts once, runs their tasks, and leaves a usable REPL however the game stops."""

from time import sleep_ms

from micropython import const

from firmware import VERSION
from firmware.hardware import serial
from firmware.hardware.chip import Watchdog
from firmware.system import loader
from firmware.system.log import Log, Uptime
from firmware.system.supervisor import Faults, Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.display.panel import Panel
    from firmware.hardware.knob import Knob
    from firmware.states.state import Parts
    from firmware.states.ui import Ui
    from firmware.storage.settings import Settings

_SKIP_HOLD_MS = const(2400)  # with the start before it, just under three seconds
_MAX_RESTARTS = const(3)
_FLUSH_MS = const(200)
_MOST_TABLE_BYTES = const(32768)
_LEAST_TABLE_BYTES = const(4096)


class App:
    """Each part is imported when its turn comes, so that a fault in it is reported, and so that
    the menu waits only for what it needs. What is imported under `_resident` stays for good."""

    _panel: "Panel | None" = None
    ui: "Ui | None" = None

    def __init__(self) -> None:
        """Takes only what it needs to report that the rest cannot be built."""
        loader.begin_start()
        self._resident = loader.Scope(True)
        self.ports = [serial.usb(), serial.uart()]
        self._uptime = uptime = Uptime()
        self.log = log = Log(self.ports, uptime)
        self._faults = Faults(log, uptime)
        self._watchdog = Watchdog()
        self.supervisor = Supervisor(log, uptime, self._faults, self._watchdog, self._quiesce)
        self._is_first_run = True
        log.info("Connect Four: starting")

    def run(self) -> None:
        """Play until Ctrl-C. Calling it again continues the game."""
        try:
            self.log.notice("started", f'"version":"{VERSION}"')
            why = self._play()
        except KeyboardInterrupt:
            why = "Stopped by Ctrl-C."
        except Exception as error:
            self._faults.record(error, "the start")
            self._faults.report()
            self._show_sign(True)
            why = "The game cannot start."
        while True:
            try:
                self._watchdog.stop()
                loader.recover()
                self.log.notice("stopped")
                for port in self.ports:
                    port.end_stream()
                    port.post(why + " Inspect `app`; `app.run()` continues the game.")
                self._quiesce()
                return
            except KeyboardInterrupt:
                pass  # editors send several

    def _play(self) -> str:
        """Returns why the game is not running."""
        if self.ui:
            self.ui.resume()
            self.calls.resume()
        else:
            may_skip, self._is_first_run = self._is_first_run, False
            if may_skip and self._watchdog.cause:
                self._faults.record(self._watchdog.cause, "the loop")
            with self._resident:
                from firmware.display.panel import Panel
                from firmware.storage.settings import Settings
            with loader.Scope():
                settings = Settings(self.log, lambda write: self._store.with_room(write))
                self._panel = panel = Panel(settings.values, self.log)
                settings.listeners.append(panel.configure)
                if may_skip and (why := self._why_skip(settings.values)):
                    return why
            self._build_the_rest(*self._show_menu(settings, panel))
        self._watchdog.start()  # only now: an editable install takes seconds to compile
        self.supervisor.run()
        return "The loop ended."

    def _why_skip(self, values: dict) -> str | None:
        from firmware.hardware.power_up import why_skip

        if why := why_skip(values, _SKIP_HOLD_MS):
            self._show_sign(False)
        elif self._watchdog.restarts >= _MAX_RESTARTS:
            self._show_sign(True)
            why = "The board keeps resetting, so the game is stopped; /crash.txt says why."
        return why

    def _show_menu(self, settings: "Settings", panel: "Panel") -> "tuple[Ui, Parts]":
        with self._resident:
            from firmware.coach.questions import Questions
            from firmware.game.words import log_change
            from firmware.hardware.buzzer import Buzzer
            from firmware.hardware.knob import Knob  # noqa: F401
            from firmware.states import menu  # noqa: F401
            from firmware.states.knob_games import KnobGames
            from firmware.states.state import Parts
            from firmware.states.ui import Ui
            from firmware.storage.store import FlashStore

        log, values, (usb, uart) = self.log, settings.values, self.ports
        with loader.Scope():
            self._store = store = FlashStore(log)
            knob = _make_knob(values)
        self.games = games = KnobGames(store)
        games.on_fault = self._faults.record
        games.listeners.append(lambda game, change: log_change(log, game, change))
        questions = Questions(log, lambda: usb.is_busy() or uart.is_busy())
        self.parts = Parts(games, store, settings, log, questions, knob, panel, Buzzer(values))
        ui = Ui(self.parts, self._faults)
        ui.open()  # from here on, the knob's events queue up
        return ui, self.parts

    def _build_the_rest(self, ui: "Ui", parts: "Parts") -> None:
        with self._resident:
            from firmware.ai.engine import Engine
            from firmware.coach.replies import Replies
            from firmware.console.session import Session
            from firmware.service.calls import Calls
            from firmware.service.service import Service
            from firmware.states import play  # noqa: F401  A game never waits for its code.
        with loader.Scope():
            _meet_rare_names()
        faults, questions = self._faults, parts.questions
        table_bytes = loader.buffer_bytes(_MOST_TABLE_BYTES, _LEAST_TABLE_BYTES)
        questions.engine = Engine("/firmware/ai/book.bin", table_bytes)
        replies = Replies(
            parts.games, parts.store, questions, self.log, faults, lambda: ui.state.holds_knob_game
        )
        self.calls = calls = Calls(parts)
        ui.before_screen, faults.on_shortage = calls.make_way, calls.give_way
        service = Service(parts, ui, calls, replies, self.supervisor, self._uptime)
        bodies = self.supervisor.bodies
        bodies.update(frames=ui.run_frames, knob=ui.run_knob, clock=service.run_clock)
        bodies.update(computer=questions.run, replies=replies.run)
        bodies.update(jobs=calls.run, host=service.host.run)
        for port in self.ports:
            bodies[port.name + "_out"] = port.run
            bodies[port.name + "_in"] = Session(service, port, faults).run
        loader.end_start()
        self.ui = ui

    def _show_sign(self, is_error: bool) -> None:
        """Leave a sign on the panel, if that can be driven."""
        try:
            from firmware.display import signs

            if is_error or not self._panel:
                signs.error(self._panel)
            else:
                signs.prompt(self._panel)
        except Exception as error:
            self.log.warning(f"the panel cannot be driven: {error}")

    def _quiesce(self) -> None:
        if self.ui:
            self.parts.buzzer.hush()
        for _ in range(_FLUSH_MS):
            for port in self.ports:
                while port.send_some():
                    pass
            if not any(port.backlog for port in self.ports):
                return
            sleep_ms(1)


def _make_knob(values: dict) -> "Knob":
    if values["input"] == "buttons" or values["knob_quarter_step"]:
        from firmware.hardware import contacts

        return contacts.knob(values)
    from firmware.hardware.knob import Knob

    return Knob(values)


def _meet_rare_names() -> None:
    from firmware.system import names  # noqa: F401
