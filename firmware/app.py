"""Starts the game, runs it, and leaves a usable REPL however the game stops."""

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
    from firmware.service.calls import Calls
    from firmware.states.knob_games import KnobGames
    from firmware.states.state import Parts
    from firmware.states.ui import Ui

_FLUSH_MS = const(200)


class App:
    """`start.py` adds most of its parts."""

    panel: "Panel | None" = None
    ui: "Ui | None" = None
    parts: "Parts"
    calls: "Calls"

    def __init__(self) -> None:
        """Takes only what it needs to report that the rest cannot be built."""
        self.resident = loader.begin_start()  # what is imported in this scope stays for good
        self.ports = [serial.usb(), serial.uart()]
        self.uptime = uptime = Uptime()
        self.log = log = Log(self.ports, uptime)
        self.faults = Faults(log, uptime)
        self.watchdog = Watchdog()
        self.supervisor = Supervisor(log, uptime, self.faults, self.watchdog, self._quiesce)
        self._is_first_run = True
        log.info("Connect Four: starting")

    @property
    def games(self) -> "KnobGames":
        return self.parts.games

    def run(self) -> None:
        """Play until Ctrl-C. Calling it again continues the game."""
        try:
            self.log.notice("started", f'"version":"{VERSION}"')
            why = self._prepare()
            if not why:
                self.supervisor.run()
                why = "The loop ended."
        except KeyboardInterrupt:
            why = "Stopped by Ctrl-C."
        except Exception as error:
            self.faults.record(error, "the start")
            self.faults.report()
            self.show_sign(True)
            why = "The game cannot start."
        while True:
            try:
                self.watchdog.stop()
                loader.recover()
                self.log.notice("stopped")
                for port in self.ports:
                    port.end_stream()
                    port.post(why + " Inspect `app`; `app.run()` continues the game.")
                self._quiesce()
                return
            except KeyboardInterrupt:
                pass  # editors send several

    def _prepare(self) -> str | None:
        """Returns why the game is not to run, if so."""
        if self.ui:
            self.ui.resume()
            self.calls.resume()
        else:
            with loader.Scope():
                if why := self._build():
                    return why
        self.watchdog.start()  # only now: an editable install takes seconds to compile
        return None

    def _build(self) -> str | None:
        may_skip, self._is_first_run = self._is_first_run, False
        from firmware import start

        return start.build(self, may_skip)

    def show_sign(self, is_error: bool) -> None:
        """Leave a sign on the panel, if that can be driven."""
        try:
            from firmware.display import signs

            if is_error or not self.panel:
                signs.error(self.panel)
            else:
                signs.prompt(self.panel)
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
