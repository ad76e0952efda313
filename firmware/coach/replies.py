"""Makes the computer's moves in the games that are not on the panel."""

import asyncio

from micropython import const

from firmware.coach.questions import POLL_MS, REPLY
from firmware.game import words
from firmware.game.errors import NotSaved
from firmware.game.record import KNOB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.coach.questions import Questions
    from firmware.game import Games
    from firmware.game.record import Game
    from firmware.storage.store import FlashStore
    from firmware.system.log import Log
    from firmware.system.supervisor import Faults

# After this many faults in one game, the computer leaves that game alone until the next start.
_MAX_FAULTS = const(3)


class Replies:
    def __init__(
        self,
        games: "Games",
        store: "FlashStore",
        questions: "Questions",
        log: "Log",
        faults: "Faults",
        is_on_panel: "Callable[[], bool]",
    ) -> None:
        """`is_on_panel` says whether a screen is looking after the knob's game."""
        self._games = games
        self._store = store
        self._questions = questions
        self._log = log
        self._faults = faults
        self._is_on_panel = is_on_panel
        self._failed: list[int] = []  # a game's slot, once for each fault
        self._served = 0
        self._attended = False
        self._wake = asyncio.Event()
        games.listeners.append(lambda game, change: self.wake())

    def wake(self) -> None:
        """Look again for a game to move in."""
        self._wake.set()

    def attend(self) -> None:
        """A program or a person at the console is there, and may be waiting on the knob's game.

        Without one, that game waits until it is resumed, so that the player sees the move.
        """
        if not self._attended:
            self._attended = True
            self.wake()

    async def run(self) -> None:
        self._wake = asyncio.Event()
        while True:
            self._wake.clear()
            game = self._next_game()
            if game:
                await self._reply(game)
            else:
                await self._wake.wait()

    def _next_game(self) -> "Game | None":
        """The games that wait for the computer take turns."""
        slots = self._store.awaiting_computer()
        self._failed = [slot for slot in self._failed if slot in slots]
        for slot in [slot for slot in slots if slot > self._served] + slots:
            game = self._failed.count(slot) < _MAX_FAULTS and self._store.read(slot)
            if game and self._is_ours(game):
                self._served = slot
                return game
        return None

    def _is_ours(self, game: "Game") -> bool:
        if not game.engines_turn:
            return False
        return game.id != KNOB or (self._attended and not self._is_on_panel())

    async def _reply(self, game: "Game") -> None:
        question = self._questions.ask_move(self, REPLY, game.grid(), game.playing_level, game.slot)
        try:
            while not question.is_answered():
                await asyncio.sleep_ms(POLL_MS)
            now = self._store.read(game.slot)
            if now and now.moves == question.moves and self._is_ours(now):
                self._log.info(f"{words.name(now)}: computer: {now.level}, {question.summary}")
                self._games.play(now, question.column, None, question.is_stand_in())
        except NotSaved:
            await asyncio.sleep_ms(1000)
        except MemoryError:
            raise
        except Exception as error:
            self._failed.append(game.slot)
            self._faults.record(error, "the computer's move in ", words.name(game))
            await asyncio.sleep_ms(100)
