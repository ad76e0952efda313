"""The level `bot`: asks the owner's /bot.py for a move, and keeps its variables for the game."""

import io
import sys

from micropython import const

from firmware.coach.bot_file import BotFile
from firmware.coach.meanwhile import Meanwhile
from firmware.game.position import Position, checked_move
from firmware.game.record import BOT_FOLDER, BOT_PATH, KNOB
from firmware.hardware.chip import IN_BOT, RUNNING
from firmware.system import heap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.ai.engine import Engine
    from firmware.ai.phases import Phase, Work
    from firmware.coach.meanwhile import Needs
    from firmware.game.record import Game
    from firmware.game.rules import Grid

_BOTS_BYTES = const(48 * 1024)  # with less free, other games' variables make way
_FIRMWARES_BYTES = const(16 * 1024)  # with less free, no variables are kept
_AFRESH = "the heap is short, so a bot's variables start afresh"


class Bot:
    path, folder = BOT_PATH, BOT_FOLDER

    def __init__(self, needs: "Needs") -> None:
        self._needs = needs
        self._log = needs[1].log
        self._kept: list[BotFile] = []

    def on_change(self, game: "Game", change: str) -> None:
        """A listener for `Games`."""
        if game.id == KNOB and change == "moved":
            for file in self._kept:
                file.slot = file.slot or game.slot  # the knob's game has none until it is saved
        is_offer = game.id == KNOB and change in ("created", "withdrawn")
        if (game.over or is_offer) and (file := self._take(game.slot)):
            file.clear()

    def give_back(self) -> None:
        """All the heap that is held for games. This needs none."""
        while self._kept:
            self._kept.pop().clear()

    async def start_move(self, engine: "Engine", slot: int, grid: "Grid", seed: int) -> None:
        """Set the engine to answer with the bot's move or, if there is none, with `medium`'s.

        Run it as a task of its own: each call beneath the bot's function is one less for the bot.
        """
        file, meanwhile = self._file_for(slot, grid.moves), Meanwhile(self._needs)
        position, fault = Position(grid, meanwhile.time_left_ms), None
        file.enter(self.folder)
        try:
            try:
                meanwhile.start()
                if file.moves[:-1] != grid.moves or not file.function:  # else it has answered
                    function = file.function or self._load(file, meanwhile)
                    answer = function(*file.arguments(position))
                    file.moves = grid.moves + bytes((_checked(file, grid, answer),))
            finally:
                meanwhile.ticker.stop()
        except (Exception, SystemExit) as error:
            fault = error
        except KeyboardInterrupt as error:
            if not meanwhile.ticker.is_ending:
                raise
            fault = error
        finally:
            meanwhile.finish()
            file.leave()
        # Not in a `finally`: the simulator's reset is an exception, and must find the note.
        meanwhile.watchdog.note(RUNNING)
        meanwhile.watchdog.feed()
        if fault is None and not meanwhile.ticker.is_ending:
            plan = (_answer(engine.work, file.moves[-1], position.family.made),)
            engine.start(grid.moves, grid.cols, grid.rows, seed, plan)
            self._keep(file)
        else:
            file.clear()
            why = _in_words(fault, meanwhile.ticker.is_ending)
            self._log.error("the bot failed, so medium makes this move\n" + why)
            meanwhile.error()
            engine.start_move(grid.moves, grid.cols, grid.rows, "medium", seed)

    def _take(self, slot: int) -> BotFile | None:
        for file in self._kept:
            if file.slot == slot:
                self._kept.remove(file)
                return file
        return None

    def _file_for(self, slot: int, moves: bytes) -> BotFile:
        file = self._take(slot)
        if file and not file.can_go_on(moves):
            file.clear()
            file = None
        while self._kept and not heap.has(_BOTS_BYTES):
            self._kept.pop(0).clear()
            self._log.warning(_AFRESH)
        return file or BotFile(self.path, slot)

    def _keep(self, file: BotFile) -> None:
        if heap.has(_FIRMWARES_BYTES):
            self._kept.append(file)
        else:
            file.clear()
            self.give_back()
            self._log.warning(_AFRESH)

    def _load(self, file: BotFile, meanwhile: Meanwhile) -> "Any":
        if meanwhile.watchdog.cause == IN_BOT:  # or a game that waits for it would hang each start
            meanwhile.watchdog.cause = 0
            raise RuntimeError("its last move hung the board")
        function = file.load()
        if file.agent:
            self._log.info(f"the bot plays as on Kaggle, with its last function, {file.agent}")
        return function


def _checked(file: BotFile, grid: "Grid", answer: object) -> int:
    try:
        return checked_move(grid, answer)
    except ValueError:
        pass
    name, playable = file.agent or "play", grid.legal()
    raise ValueError(f"{name} in {file.path} returned {repr(answer)[:40]}, not one of {playable}")


def _answer(work: "Work", column: int, positions: int) -> "Phase":
    work.search.nodes = positions
    work.settle(column, BOT_PATH, None)
    yield None


def _in_words(error: BaseException | None, is_late: bool) -> str:
    """The traceback, without the firmware's own lines. A late bot may have caught its error."""
    trace: Any = io.StringIO()
    if error:
        sys.print_exception(error, trace)
    lines = [line for line in trace.getvalue().split("\n")[1:] if not _is_firmware(line)]
    if is_late:
        lines = [line for line in lines if line.startswith("  ")]
        lines.append("the bot took over ten seconds")
    return "\n".join(lines)


def _is_firmware(line: str) -> bool:
    return line.startswith('  File "firmware/') or line.startswith('  File "/firmware/')
