"""The calls that look after the board itself: its screens, log, health and drills."""

import sys

from firmware import VERSION
from firmware.ai.dice import Dice
from firmware.game import errors
from firmware.game.checks import check_choice
from firmware.system import loader
from firmware.system.faults import CRASH_PATH
from firmware.system.log import SEVERITIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.states.ui import Ui
    from firmware.system.supervisor import Supervisor
    from firmware.system.uptime import Uptime


class BoardCalls:
    def __init__(self, ui: "Ui", supervisor: "Supervisor", uptime: "Uptime") -> None:
        self._ui = ui
        self._supervisor = supervisor
        self._uptime = uptime

    def replay(self, number: int) -> None:
        game = self._ui.games.past(number)
        if not game.fits_panel:
            raise errors.BadArgument(f"a {game.cols}x{game.rows} game does not fit the panel")
        self._ui.call_up("replay", game)

    def call_up(self, screen: str) -> None:
        self._ui.call_up(screen)

    def log(self, severity: str) -> str:
        """Sets it, unless that is empty; returns it."""
        if severity:
            check_choice("the log level", severity, SEVERITIES)
            self._ui.log.severity = SEVERITIES.index(severity)
        return SEVERITIES[self._ui.log.severity]

    def memory(self) -> tuple[int, int]:
        return loader.measure()

    def timing(self) -> tuple[int, int, int, int, int]:
        """Seconds, frames and LED writes; since last asked, the longest frame and search slice."""
        ui, coach = self._ui, self._ui.coach
        longest = ui.longest_gap_ms, coach.longest_slice_us
        ui.longest_gap_ms = coach.longest_slice_us = 0
        return (self._uptime.seconds, ui.frames, ui.panel.writes) + longest

    def seed(self, seed: int) -> None:
        self._ui.coach.dice = Dice(seed)

    def version(self) -> tuple[str, str]:
        return VERSION, f"{sys.version.partition('; ')[2]}; {sys.implementation._machine}"

    def crash(self) -> list[str]:
        """The lines of the last crash's record, if there is one."""
        try:
            with open(CRASH_PATH, "rb") as file:
                return [line.decode() for line in file.read(1500).strip().split(b"\n")[1:]]
        except OSError:
            return []

    def drill(self, name: str, task: str) -> None:
        loader.load("service.drills", True).start(self._supervisor, name, task)
