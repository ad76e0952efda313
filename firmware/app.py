"""Builds the parts once, in order, runs them, and leaves a usable REPL however the game stops."""

import os
from time import sleep_ms

from micropython import const

from firmware import VERSION
from firmware.ai.engine import Engine
from firmware.coach.questions import Questions
from firmware.display import lettering, signs
from firmware.display.panel import Panel
from firmware.game.words import change_logger
from firmware.hardware import contacts, serial
from firmware.hardware.buzzer import Buzzer
from firmware.hardware.chip import IN_BOT, OUT_OF_HEAP, RUNNING, Watchdog
from firmware.hardware.knob import Knob
from firmware.screens.knob_games import KnobGames
from firmware.screens.screen import Parts
from firmware.screens.ui import Ui
from firmware.settings.settings import Settings
from firmware.storage.store import FlashStore
from firmware.system import heap
from firmware.system.log import Log, Uptime
from firmware.system.supervisor import Faults, Supervisor

_BOOK_PATH = "/firmware/ai/book.bin"
_FLUSH_MS = const(200)
_SKIP_HOLD_MS = const(2700)  # with the start before it, just under three seconds
_MAX_RESTARTS = const(3)
_MAX_EDITS_SHOWN = const(3)
_EINVAL = const(22)
# The resets that could leave no record of their own.
_CAUSES = {
    RUNNING: "it hung, and the watchdog reset the board",
    OUT_OF_HEAP: "the heap kept running out, so the board restarted",
    IN_BOT: "the bot, /bot.py, hung, and the watchdog reset the board",
}


class App:
    panel: Panel | None = None
    ui: Ui | None = None
    parts: Parts
    edit_faults: list[tuple[str, str]] | tuple[()] = ()  # from `edits.apply`

    def __init__(self) -> None:
        """Takes the search's table, and what it needs to report that the rest cannot be built."""
        self._engine = Engine(_BOOK_PATH)
        self.ports = [serial.usb(), serial.uart()]
        uptime = Uptime()
        self.log = log = Log(self.ports, uptime)
        self.faults = Faults(log, uptime)
        self.watchdog = Watchdog()
        self.supervisor = Supervisor(log, uptime, self.faults, self.watchdog, self._quiesce)
        self._is_first_run = True
        log.info("Connect Four: starting")

    @property
    def games(self) -> KnobGames:
        return self.parts.games

    def run(self) -> None:
        """Play until Ctrl-C. Calling it again continues the game."""
        try:
            self.log.notice("started", f'"version":"{VERSION}"')
            why = self.ui.resume() if self.ui else self._build()
            if not why:
                self.watchdog.start()
                self.supervisor.run()
                why = "The loop ended."
        except KeyboardInterrupt:
            why = "Stopped by Ctrl-C."
        except Exception as error:
            self.faults.record(error, "the start")
            self.faults.report()
            self._show_error()
            why = "The game cannot start."
        while True:
            try:
                self.watchdog.stop()
                self.log.notice("stopped")
                for port in self.ports:
                    port.interrupt()
                    port.post(why + " Inspect `app`; `app.run()` continues the game.")
                self._quiesce()
                return
            except KeyboardInterrupt:
                pass  # editors send several

    def _build(self) -> str | None:
        """Returns why the game is skipped, if it is."""
        log, is_power_up, self._is_first_run = self.log, self._is_first_run, False
        if is_power_up and self.watchdog.cause in _CAUSES:
            self.faults.record(_CAUSES[self.watchdog.cause], "the loop")
        settings = Settings(log)
        values = settings.values
        self.panel = panel = Panel(values, log)
        settings.listeners.append(panel.on_settings)
        has_contacts = values["input"] == "buttons" or values["knob_quarter_step"]
        knob = contacts.knob(values) if has_contacts else Knob(values)
        if is_power_up and knob.stays_down(_SKIP_HOLD_MS):
            signs.prompt(panel)
            return _why_skipped(values["button_type"])
        if is_power_up and self.watchdog.restarts >= _MAX_RESTARTS:
            signs.error(panel)
            return "The board keeps resetting, so the game is stopped; /crash.txt says why."
        self._tell_of_edits(panel)
        store = FlashStore(log)
        settings.with_room = store.with_room
        games = KnobGames(store)
        games.on_fault = self.faults.record
        games.listeners.append(change_logger(log))
        questions = Questions(self._engine, log, self.ports)
        self.parts = Parts(games, store, settings, log, questions, knob, panel, Buzzer(values))
        ui = Ui(self.parts)
        ui.open()  # from here on, the knob's events queue up
        _warn_of_fat(log)
        self._add_tasks(ui)
        heap.keep_a_gap()
        self.ui = ui
        return None

    def _tell_of_edits(self, panel: Panel) -> None:
        for count, (label, why) in enumerate(self.edit_faults):
            self.log.error(why)
            if label and count < _MAX_EDITS_SHOWN:
                self._quiesce()
                lettering.scroll(panel, label)

    def _add_tasks(self, ui: Ui) -> None:
        # Imported only now, which brings the menu 45 ms sooner. The knob is followed meanwhile.
        ui.follow_knob()
        from firmware.chores import Chores
        from firmware.coach.bot import Bot
        from firmware.coach.replies import Replies

        ui.follow_knob()
        from firmware.console.calls import Calls

        ui.follow_knob()
        from firmware.console.session import Session

        ui.follow_knob()
        parts, faults, questions = self.parts, self.faults, self.parts.questions
        questions.bot = bot = Bot((ui, parts, self.ports, self.watchdog))
        parts.games.listeners.append(bot.on_change)
        faults.give_back = bot.give_back
        replies = Replies(parts.games, parts.store, questions, self.log, faults, ui.holds_game)
        self.calls = calls = Calls(parts, ui, replies, self.supervisor)
        bodies = self.supervisor.bodies
        bodies.update(frames=ui.run_frames, knob=ui.run_knob, clock=Chores(calls, replies).run)
        bodies.update(computer=questions.run, replies=replies.run)
        bodies.update(jobs=calls.jobs.run, host=calls.host.run)
        for port in self.ports:
            bodies[port.name + "_out"] = port.run
            bodies[port.name + "_in"] = Session(calls, port, faults).run

    def _show_error(self) -> None:
        try:
            signs.error(self.panel)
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


def _why_skipped(button_type: str) -> str:
    is_usual = button_type == "normally_open"
    cure = "normally_closed` (or active_high)" if is_usual else "normally_open`"
    return (
        "The button was held at power-up, so the game is skipped. If nobody held it, the switch is "
        f"of another kind: type `app.run()`, then `set button_type {cure}, and power up again."
    )


def _warn_of_fat(log: Log) -> None:
    try:
        os.stat("/\x7f")  # FAT refuses this name, and littlefs looks for it
    except OSError as error:
        if error.errno == _EINVAL:
            log.warning(
                "the files are on FAT, where a power cut can destroy them: run `make flash`"
            )
