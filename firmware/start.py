"""Builds the parts once, in order. Nothing may keep a function of this module, which is dropped.

Each part is imported when its turn comes, so that the menu waits only for what it needs.
"""

import os

from micropython import const

from firmware.hardware.chip import IN_BOT, OUT_OF_HEAP, RUNNING
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from firmware.display.panel import Panel
    from firmware.hardware.chip import Watchdog
    from firmware.hardware.knob import Knob
    from firmware.hardware.serial import Port
    from firmware.service.calls import Calls
    from firmware.settings.settings import Settings
    from firmware.states.state import Parts
    from firmware.states.ui import Ui
    from firmware.system.log import Log, Uptime
    from firmware.system.supervisor import Faults, Supervisor

    class Base(Protocol):
        """The parts that are there before all others, and the places for the rest."""

        ports: list[Port]
        uptime: Uptime
        log: Log
        faults: Faults
        watchdog: Watchdog
        supervisor: Supervisor
        resident: loader.Scope
        panel: Panel | None
        parts: Parts
        calls: Calls
        ui: Ui | None

        def show_sign(self, is_error: bool) -> None: ...


_SKIP_HOLD_MS = const(2400)  # with the start before it, just under three seconds
_MAX_RESTARTS = const(3)
_EINVAL = const(22)
_MOST_TABLE_BYTES = const(32768)
_LEAST_TABLE_BYTES = const(4096)
# The resets that could leave no record of their own.
_CAUSES = {
    RUNNING: "it hung, and the watchdog reset the board",
    OUT_OF_HEAP: "the heap kept running out, so the board restarted",
    IN_BOT: "the bot, /bot.py, hung, and the watchdog reset the board",
}


def build(app: "Base", may_skip: bool) -> str | None:
    """Returns why the game is skipped, if it is."""
    if may_skip and app.watchdog.cause in _CAUSES:
        app.faults.record(_CAUSES[app.watchdog.cause], "the loop")
    with app.resident:
        from firmware.display.panel import Panel
        from firmware.settings.settings import Settings
    with loader.Scope():
        settings = Settings(app.log)
        app.panel = panel = Panel(settings.values, app.log)
        settings.listeners.append(panel.on_settings)
        if may_skip and (why := _why_skip(app, settings.values)):
            return why
    ui = _show_menu(app, settings, panel)
    _warn_of_fat(app.log)
    _add_the_rest(app, ui)
    app.ui = ui
    return None


def _why_skip(app: "Base", values: dict) -> str | None:
    from firmware.hardware.power_up import why_skip

    if why := why_skip(values, _SKIP_HOLD_MS):
        app.show_sign(False)
    elif app.watchdog.restarts >= _MAX_RESTARTS:
        app.show_sign(True)
        why = "The board keeps resetting, so the game is stopped; /crash.txt says why."
    return why


def _show_menu(app: "Base", settings: "Settings", panel: "Panel") -> "Ui":
    with app.resident:
        from firmware.coach.questions import Questions
        from firmware.game.words import change_logger
        from firmware.hardware.buzzer import Buzzer
        from firmware.states import menu  # noqa: F401  It is there even when nothing else fits.
        from firmware.states.knob_games import KnobGames
        from firmware.states.state import Parts
        from firmware.states.ui import Ui
        from firmware.storage.store import FlashStore

    log, values = app.log, settings.values
    with loader.Scope():
        store = FlashStore(log)
        knob = _make_knob(values)
    games = KnobGames(store)
    games.on_fault = app.faults.record
    games.listeners.append(change_logger(log))
    questions = Questions(log, app.ports)
    app.parts = Parts(games, store, settings, log, questions, knob, panel, Buzzer(values))
    ui = Ui(app.parts, app.faults)
    ui.open()  # from here on, the knob's events queue up
    return ui


def _warn_of_fat(log: "Log") -> None:
    try:
        os.stat("/\x7f")  # FAT refuses this name, and littlefs looks for it
    except OSError as error:
        if error.errno == _EINVAL:
            log.warning(
                "the files are on FAT, where a power cut in a save can destroy the program: "
                "`connect4 flash` offers the cure"
            )


def _make_knob(values: dict) -> "Knob":
    if values["input"] == "buttons" or values["knob_quarter_step"]:
        from firmware.hardware import contacts

        return contacts.knob(values)
    from firmware.hardware.knob import Knob

    return Knob(values)


def _add_the_rest(app: "Base", ui: "Ui") -> None:
    with app.resident:
        from firmware.ai.engine import Engine
        from firmware.coach.replies import Replies
        from firmware.console.session import Session
        from firmware.service.calls import Calls
        from firmware.service.service import Service
    from firmware.system import names  # noqa: F401

    parts, faults = app.parts, app.faults
    table_bytes = loader.buffer_bytes(_MOST_TABLE_BYTES, _LEAST_TABLE_BYTES)
    parts.questions.engine = Engine("/firmware/ai/book.bin", table_bytes)
    parts.questions.for_bot = ui, parts, app.ports, app.watchdog
    replies = Replies(parts.games, parts.store, parts.questions, app.log, faults, ui.holds_game)
    app.calls = calls = Calls(parts)
    ui.calls, faults.on_shortage = calls, calls.give_way
    service = Service(parts, ui, calls, replies, app.supervisor, app.uptime)
    bodies = app.supervisor.bodies
    bodies.update(frames=ui.run_frames, knob=ui.run_knob, clock=service.run_clock)
    bodies.update(computer=parts.questions.run, replies=replies.run)
    bodies.update(jobs=calls.run, host=service.host.run)
    for port in app.ports:
        bodies[port.name + "_out"] = port.run
        bodies[port.name + "_in"] = Session(service, port, faults).run
    loader.end_start()
