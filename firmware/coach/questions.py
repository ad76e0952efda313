"""Runs the search a slice at a time, on the most pressing of the questions that are open."""

import asyncio
import random
from time import ticks_diff, ticks_ms, ticks_us

from micropython import const

from firmware.ai.dice import Dice
from firmware.game.record import BOT, BOT_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine, Generator
    from typing import Any

    from firmware.ai.engine import Engine
    from firmware.coach.bot import Bot
    from firmware.game.rules import Grid
    from firmware.hardware.serial import Port
    from firmware.system.log import Log

    Start = Callable[[Engine], Coroutine[Any, Any, None] | None]

# Priorities. A question that comes earlier here interrupts one that comes later.
AT_THE_KNOB = const(0)
REPLY = const(1)
ADVICE = const(2)
_LONG_ADVICE = const(3)
DEMO = const(4)

_LONG_NODES = const(32_000)  # about half a second; from here on, other advice goes first

# A slice lasts at most 5 ms. A turn of the loop costs 0.6 ms, so it holds all the steps that fit.
_SEARCH_US = const(4400)  # the rest is for the bytecode of the last step
_NODE_US = const(9)  # in the costliest positions
_ANOTHER_STEP_US = const(3000)  # until then, there is time to read a page of the book
# The console goes first, so that no answer waits on the search; but for this many turns at most.
_MAX_DEFERRED = const(12)
POLL_MS = const(10)


class Question:
    """About the position after `moves`. `start`, or a task that it gives, sets the engine."""

    is_for_bot = False
    ms = 0  # that the answer took

    def __init__(self, owner: object, priority: int, moves: bytes, start: "Start") -> None:
        self.owner = owner
        self.priority = priority
        self.moves = moves
        self.start = start
        self.done = False
        self.error: Exception | None = None
        self.has_guess = False  # `column` and `outcome` are the best so far
        self.column = 0
        self.outcome: int | None = None
        self.columns: list[int | None] = []
        self.source = ""
        self.summary = ""

    def is_answered(self) -> bool:
        """Raises what the search raised."""
        if self.error:
            raise self.error
        return self.done

    def is_stand_in(self) -> bool:
        """Whether `medium` has answered for the bot."""
        return self.is_for_bot and self.source != BOT_PATH


class Questions:
    """An owner has one question open at a time: asking replaces the one before."""

    bot: "Bot"  # given before `run`, since some of those parts are made with this one

    def __init__(self, engine: "Engine", log: "Log", ports: "list[Port]") -> None:
        self.engine = engine
        self._log = log
        self._ports = ports
        self._open: list[Question] = []  # the most pressing first
        self._told_book_fault = False
        self._wake = asyncio.Event()
        self.dice = Dice(random.getrandbits(24))
        self.longest_slice_us = 0

    def ask_move(
        self, owner: object, priority: int, grid: "Grid", level: str | int, slot: int = 0
    ) -> Question:
        """`level` is a name, or a strength of `auto`. By the slot, a bot knows its game."""
        seed = self.dice.below(1 << 14)

        def start(engine: "Engine") -> "Coroutine[Any, Any, None] | None":
            if level == BOT:
                return self.bot.start_move(engine, slot, grid, seed)
            return engine.start_reply(grid, level, seed)

        question = self.ask(owner, priority, grid.moves, start)
        question.is_for_bot = level == BOT
        return question

    def consult(
        self, owner: object, start: "Start", guess_will_do: bool = False
    ) -> "Generator[int, None, Question]":
        """Ask for advice, and yield a number of milliseconds to wait until it is there."""
        question = self.ask(owner, ADVICE, b"", start)
        try:
            while not question.is_answered():
                if guess_will_do and question.has_guess and question.priority != ADVICE:
                    break
                yield POLL_MS
        finally:
            self.cancel(owner)
        return question

    def ask(self, owner: object, priority: int, moves: bytes, start: "Start") -> Question:
        question = Question(owner, priority, moves, start)
        self._queue(question)
        self._wake.set()
        return question

    def cancel(self, owner: object) -> None:
        for question in self._open:
            if question.owner is owner:
                self._open.remove(question)
                return

    async def run(self) -> None:
        self._wake = asyncio.Event()
        while True:
            if not self._open:
                self._wake.clear()
                await self._wake.wait()
                continue
            question = self._open[0]
            try:
                await self._work(self.engine, question)
            except MemoryError:
                raise  # the question stays open, for when this task has started again
            except Exception as error:
                question.error, question.done = error, True
            self.engine.stop()
            if question.done and question in self._open:
                self._open.remove(question)

    def _queue(self, question: Question) -> None:
        others = [other for other in self._open if other.owner is not question.owner]
        others.insert(sum(other.priority <= question.priority for other in others), question)
        self._open = others

    async def _work(self, engine: "Engine", question: Question) -> None:
        """Answer the question, unless another comes to be more pressing."""
        began, deferred = ticks_ms(), 0
        if task := question.start(engine):
            await asyncio.create_task(task)
        while True:
            await asyncio.sleep_ms(0)
            if not self._open or self._open[0] is not question:
                return
            if deferred < _MAX_DEFERRED and self._is_console_busy():
                deferred += 1
                continue
            deferred = 0
            if self._think(engine):
                self._note_answer(engine, question, ticks_diff(ticks_ms(), began))
                return
            if ADVICE <= question.priority <= _LONG_ADVICE:
                self._note_progress(engine, question)

    def _think(self, engine: "Engine") -> bool:
        """For one slice. True when the job is done."""
        began, spent_us, finished = ticks_us(), 0, False
        while not finished and spent_us < _ANOTHER_STEP_US:
            finished = engine.step((_SEARCH_US - spent_us) // _NODE_US)
            spent_us = ticks_diff(ticks_us(), began)
        if spent_us > self.longest_slice_us:
            self.longest_slice_us = spent_us
        return finished

    def _note_progress(self, engine: "Engine", question: Question) -> None:
        if engine.has_guess:
            question.column, question.outcome = engine.column, engine.outcome
            question.has_guess = True
        if question.priority == ADVICE and engine.nodes > _LONG_NODES:
            question.priority = _LONG_ADVICE
            self._queue(question)

    def _is_console_busy(self) -> bool:
        for port in self._ports:
            if port.is_busy():
                return True
        return False

    def _note_answer(self, engine: "Engine", question: Question, ms: int) -> None:
        if engine.book_fault and not self._told_book_fault:
            self._log.warning(f"the opening book cannot be used: {engine.book_fault}")
            self._told_book_fault = True
        question.column, question.outcome = engine.column, engine.outcome
        question.columns, question.source = engine.columns, engine.source
        question.ms = ms
        question.summary = f"{engine.source}, {engine.nodes} nodes, {ms} ms"
        question.has_guess = question.done = True
