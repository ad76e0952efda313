"""`connect4 bot` tries a bot with this, in the heap and on the stack that a game leaves it.

The bot plays its first moves against `easy`, and no game is stored. The log tells how it went, in
lines that connect4/install/bot.py reads.
"""

import asyncio
from time import ticks_diff, ticks_ms

from micropython import const

from firmware.app import App
from firmware.coach.questions import AT_THE_KNOB, POLL_MS
from firmware.game.record import BOT
from firmware.game.rules import Grid
from firmware.hardware.ticker import Ticker
from firmware.system import heap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.coach.questions import Question
    from firmware.screens.ui import Ui

_MOVES = const(6)
_ENOUGH_MS = const(20_000)  # after this long, it gets no further move
_SAMPLE_MS = const(500)  # each look at the heap costs the bot 25 ms
_GAME_BYTES = const(3000)  # what a game and the other tasks would hold
_TASKS = ("frames", "computer", "usb_out")  # none of which can make a move in a stored game


class Trial(App):
    def __init__(self, folder: str) -> None:
        """The folder has bot.py and the files that it imports."""
        super().__init__()
        self._folder = folder
        self._least_free = 0
        self._ballast = bytearray(_GAME_BYTES)
        # No hang of this bot's is laid to the one that the board has, nor the other way round.
        self.watchdog.cause = 0
        self.watchdog.note = lambda flag: None

    def _add_tasks(self, ui: "Ui") -> None:
        super()._add_tasks(ui)
        bot = self.parts.questions.bot
        bot.path, bot.folder = self._folder + "/bot.py", self._folder
        self._all_bodies = bodies = self.supervisor.bodies  # they keep their share of the heap
        self.supervisor.bodies = {name: bodies[name] for name in _TASKS}
        self.supervisor.bodies["trial"] = self._try

    async def _try(self) -> None:
        ticker = Ticker(self._sample)
        ticker.start(_SAMPLE_MS)
        try:
            await self._play()
        finally:
            ticker.stop()
        raise KeyboardInterrupt  # the one way in which the game stops

    async def _play(self) -> None:
        grid, free, began_ms = Grid(7, 6), heap.free(), ticks_ms()
        for _ in range(_MOVES):
            self._least_free = free
            reply = await self._ask(grid, BOT)
            if reply.is_stand_in():
                return
            self._sample()
            moves = "".join([grid.word(move) for move in grid.moves])
            took = f"{reply.ms} ms, {free - self._least_free} of {free} bytes"
            self.log.info(f"trial: after '{moves}', column {reply.column + 1}, {took}")
            grid = grid.after(reply.column)
            if not grid.over:
                grid = grid.after((await self._ask(grid, "easy")).column)
            if grid.over or ticks_diff(ticks_ms(), began_ms) > _ENOUGH_MS:
                break
        self.log.info("trial: passed")

    def _sample(self) -> bool:
        self._least_free = min(self._least_free, heap.free())
        return False

    async def _ask(self, grid: Grid, level: str) -> "Question":
        question = self.parts.questions.ask_move(self, AT_THE_KNOB, grid, level)
        while not question.is_answered():
            await asyncio.sleep_ms(POLL_MS)
        return question
