"""Runs the search a slice at a time, for the panel and for every game that waits on it."""

import asyncio
import random
from time import ticks_diff, ticks_ms, ticks_us

from firmware import heap
from firmware.ai.dice import Dice
from firmware.console import report
from firmware.game import KNOB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.ai.engine import Engine
    from firmware.console.log import Log
    from firmware.game import Games
    from firmware.game.record import Game
    from firmware.game.rules import Grid

# After this many faults in one game, the computer leaves that game alone until the next boot.
_MAX_FAULTS = 3
# A turn of the loop costs 0.6 ms, so a slice holds as many of the engine's steps as fit in 5 ms.
_ANOTHER_STEP_US = 1900
# The console goes first, so that no answer waits on the search; but for this many turns at most.
_MAX_DEFERRED = 12


class Job:
    """A question for the search and, once `done`, its answer."""

    def __init__(self, start: "Callable[..., None]", arguments: "tuple[Any, ...]") -> None:
        self.start = start
        self.arguments = arguments
        self.urgent = True  # someone is waiting at the knob
        self.done = False
        self.column = 0
        self.outcome: int | None = None
        self.summary = ""


class Computer:
    engine: "Engine"  # given before any question is asked; the menu does not wait for it

    def __init__(self, games: "Games", log: "Log", on_fault: "Callable[..., None]") -> None:
        self._games = games
        self._log = log
        self._on_fault = on_fault
        self._asked: Job | None = None
        self._served = 0
        self._faults: list[Game] = []
        self._told_book_fault = False
        self._wake = asyncio.Event()
        self.dice = Dice(random.getrandbits(24))
        self.longest_slice_us = 0
        self.should_defer: Callable[[], bool] = lambda: False
        games.listeners.append(lambda game, change: self._wake.set())

    # The panel has one question open at a time: each of these replaces the one before.

    def ask_move(self, grid: "Grid | Game", level: str | None) -> Job:
        return self._ask(self._move_job(grid, level))

    def ask_hint(self, game: "Game") -> Job:
        return self._ask(Job(self.engine.start_hint, (game.moves, game.cols, game.rows)))

    def ask_outcome(self, moves: bytes, cols: int, rows: int, max_nodes: int) -> Job:
        return self._ask(Job(self.engine.start_solve, (moves, cols, rows, max_nodes, True)))

    def cancel(self) -> None:
        self._asked = None

    async def run(self) -> None:
        self._wake = asyncio.Event()
        while True:
            self._wake.clear()
            job = self._asked
            if job:
                await self._work(job, True)
                if job is self._asked:
                    self._asked = None
            game = self._next_game()
            if game:
                await self._reply(game)
            elif not self._asked:
                await self._wake.wait()

    def _ask(self, job: Job) -> Job:
        self._asked = job
        self._wake.set()
        return job

    def _move_job(self, grid: "Grid | Game", level: str | None) -> Job:
        seed = self.dice.below(1 << 14)
        return Job(self.engine.start_move, (grid.moves, grid.cols, grid.rows, level, seed))

    def _next_game(self) -> "Game | None":
        """The games that wait for the computer take turns. The knob's is the panel's business."""
        active = self._games.active
        for _ in range(len(active)):
            self._served = (self._served + 1) % len(active)
            game = active[self._served]
            if game.computers_turn and game.id != KNOB and self._faults.count(game) < _MAX_FAULTS:
                return game
        return None

    async def _reply(self, game: "Game") -> None:
        try:
            job = self._move_job(game, game.level)
            await self._work(job, False)
            if job.done and game.computers_turn:
                self._log.info(f"{report.name(game)}: computer {game.level}, {job.summary}")
                heap.tidy()
                self._games.play(game, job.column)
        except Exception as error:
            self._faults = [other for other in self._faults if not other.over] + [game]
            self._on_fault("the computer's move in " + report.name(game), error)
            await asyncio.sleep_ms(100)

    async def _work(self, job: Job, for_panel: bool) -> None:
        """Finish the job, unless the panel comes to want something else first."""
        engine, began, deferred = self.engine, ticks_ms(), 0
        job.start(*job.arguments)
        while not job.done:
            await asyncio.sleep_ms(0)
            asked = self._asked
            if asked is not job and (for_panel or (asked and asked.urgent)):
                return
            if deferred < _MAX_DEFERRED and self.should_defer():
                deferred += 1
                continue
            deferred, slice_began = 0, ticks_us()
            finished = engine.step()
            while not finished and ticks_diff(ticks_us(), slice_began) < _ANOTHER_STEP_US:
                finished = engine.step()
            self.longest_slice_us = max(self.longest_slice_us, ticks_diff(ticks_us(), slice_began))
            if finished:
                self._note_answer(job, ticks_diff(ticks_ms(), began))

    def _note_answer(self, job: Job, ms: int) -> None:
        engine = self.engine
        job.column, job.outcome = engine.column, engine.outcome
        job.summary = f"{engine.source}, {engine.nodes} nodes, {ms} ms"
        job.done = True
        if engine.book_fault and not self._told_book_fault:
            self._told_book_fault = True
            self._log.warning(f"the opening book cannot be used: {engine.book_fault}")
