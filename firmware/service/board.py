"""The calls that look after the board itself: its screens, log, health and drills."""

import asyncio
import sys
from time import sleep_ms

from firmware import VERSION
from firmware.ai.dice import Dice
from firmware.game import errors
from firmware.game.rules import Grid
from firmware.storage.files import start_of
from firmware.system.log import SEVERITIES
from firmware.system.supervisor import CRASH_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.states.state import Parts
    from firmware.states.ui import Ui
    from firmware.system.log import Uptime
    from firmware.system.supervisor import Supervisor


class Drill(Exception):
    """A fault on purpose, to see the board heal."""


class BoardCalls:
    def __init__(
        self, parts: "Parts", ui: "Ui", supervisor: "Supervisor", uptime: "Uptime"
    ) -> None:
        self._parts = parts
        self._ui = ui
        self._supervisor = supervisor
        self._uptime = uptime

    def replay(self, number: int) -> None:
        game = self._parts.games.past(number)
        if not game.fits_panel:
            raise errors.BadArgument(f"a {game.cols}x{game.rows} game does not fit the panel")
        self._ui.call_up("replay", game)

    def call_up(self, screen: str) -> None:
        self._ui.call_up(screen)

    def log(self, severity: str) -> str:
        """Sets it, unless that is empty; returns it."""
        if severity:
            errors.check_choice("the log level", severity, SEVERITIES)
            self._parts.log.severity = SEVERITIES.index(severity)
        return SEVERITIES[self._parts.log.severity]

    def timing(self) -> tuple[int, int, int, int, int]:
        """Seconds, frames and LED writes; since last asked, the longest frame and search slice."""
        ui, questions = self._ui, self._parts.questions
        longest = ui.longest_gap_ms, questions.longest_slice_us
        ui.longest_gap_ms = questions.longest_slice_us = 0
        return (self._uptime.seconds, ui.frames, self._parts.panel.writes) + longest

    def seed(self, seed: int) -> None:
        self._parts.questions.dice = Dice(seed)

    def version(self) -> tuple[str, str]:
        return VERSION, f"{sys.version.partition('; ')[2]}; {sys.implementation._machine}"

    def crash(self) -> list[str]:
        """The lines of the last crash's record, if there is one."""
        try:
            return [line.decode() for line in start_of(CRASH_PATH, 1500).strip().split(b"\n")[1:]]
        except OSError:
            return []

    def drill(self, name: str, task: str) -> None:
        supervisor = self._supervisor
        if name == "move":
            spoil_next_move()
        elif name == "hang":
            asyncio.create_task(_hang())
        elif name == "supervisor":
            asyncio.create_task(_kill(supervisor.tasks[name]))
        elif name in ("kill", "crashloop") and task in supervisor.bodies:
            if name == "crashloop":
                supervisor.bodies[task] = _fail
            asyncio.create_task(_kill(supervisor.tasks[task]))
        else:
            tasks = ", ".join(sorted(supervisor.bodies))
            raise ValueError(
                "the drills are: move, hang, supervisor, kill TASK, crashloop TASK; the tasks: "
                + tasks
            )


def spoil_next_move() -> None:
    sound_drop = Grid.drop

    def faulty_drop(self: Grid, col: int) -> None:
        Grid.drop = sound_drop
        raise Drill("a bug inside a move")

    if sound_drop.__name__ == "drop":  # else the next move is spoilt already
        Grid.drop = faulty_drop


async def _kill(task: "Any") -> None:
    """From a task of its own, since the console's cannot cancel itself."""
    await asyncio.sleep_ms(50)
    task.cancel()


async def _fail() -> None:
    raise Drill("a task that cannot start")


async def _hang() -> None:
    await asyncio.sleep_ms(50)
    while True:
        sleep_ms(100)
