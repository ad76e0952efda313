"""What `Games()` has in place of a board: a store in memory, and an opponent."""

import random
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from firmware.ai.engine import Engine
from firmware.game.index import ActiveIndex, Index, tag_of
from firmware.game.progress import Progress
from firmware.game.record import HISTORY_LENGTH, KNOB, Game, count_result


class Opponent:
    """The board's own search, which plain Python runs about as fast as a Pico does."""

    def __init__(self, play: Callable[[Game, int], str]) -> None:
        self._play = play
        self._seeds = random.Random()

    @cached_property
    def _engine(self) -> Engine:
        return Engine(str(Path(__file__).parent.parent / "ai" / "book.bin"))

    def __call__(self, game: Game, change: str) -> None:
        if game.computers_turn:
            self._engine.start_reply(game.grid(), game.playing_level, self._seeds.getrandbits(30))
            while not self._engine.step():
                pass
            self._play(game, self._engine.column)


class MemoryStore:
    def __init__(self) -> None:
        self.active = ActiveIndex()
        self.past = Index(HISTORY_LENGTH)
        self.totals: dict[str, dict[str, int]] = {}
        self._active: dict[int, Game] = {}
        self._past: dict[int, Game] = {}
        self._last_slot = 0
        self._progress = Progress()

    @property
    def knob_games(self) -> list[Game]:
        return [game for _, game in sorted(self._active.items()) if game.id == KNOB]

    def progress(self) -> Progress:
        return self._progress

    def has_bot(self) -> bool:
        return False

    def open(self) -> None:
        pass

    def read(self, slot: int) -> Game | None:
        return self._active.get(slot)

    def read_past(self, number: int) -> Game | None:
        return self._past.get(number)

    def save(self, game: Game) -> None:
        if not game.slot:
            game.slot = self._last_slot = self._last_slot + 1
        self._active[game.slot] = game
        self.active.keep(game, tag_of(game.id))
        if game.over:
            game.number = self.past.last + 1
            self._past[game.number] = self._active.pop(game.slot)
            self._past.pop(game.number - HISTORY_LENGTH, None)
            self.active.remove(game.slot)
            self.past.put(game.number, tag_of(game.id))
            count_result(self.totals, game)
            self._progress.count(game)
