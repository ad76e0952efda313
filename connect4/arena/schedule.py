"""Which games are played in which order, and on which core."""

import contextlib
import math
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from dataclasses import dataclass, field
from functools import partial

from connect4.arena.entrants import Entrant, File, Level, Person, Program
from connect4.arena.guests import Guest, Rules
from connect4.arena.matches import Game, Player, Series
from connect4.arena.processes import Remote
from connect4.arena.stage import Stage
from connect4.engine import cores, search
from connect4.notation.position import Position
from firmware.game.record import AUTO

_LOOK_EVERY_S = 0.1


@dataclass(eq=False)
class Pairing:
    """Two places in the list of entrants, and their games in the order in which they ended."""

    sides: tuple[int, int]
    games: list[Game] = field(default_factory=list)


# Games that one core plays in order, with one process for each file or program in them.
Run = list[tuple[Pairing, range]]


@dataclass
class Schedule:
    entrants: Sequence[Entrant]
    pairings: Sequence[Pairing]
    games: int  # of each pairing
    starts: Sequence[Position]  # each serves two games
    rules: Rules
    seed: int
    one_stream: bool  # each game draws on where the last one stopped; else it has its own seed
    jobs: int
    stage: Stage | None = None
    _guests: list[Guest] = field(default_factory=list)
    _unfit: set[int] = field(default_factory=set)  # the places of those that cannot be loaded

    def try_loading(self, meanwhile: Callable[[], object]) -> list[Entrant]:
        """Load each file and program once. Those that fail are returned, and forfeit every game."""
        with cores.workers(self.jobs) as (pool, stop):
            places = range(len(self.entrants))
            loads = [pool.submit(self._loads, place, stop) for place in places]
            self._unfit = {place for place in places if not cores.result(loads[place], meanwhile)}
        return [self.entrants[place] for place in sorted(self._unfit)]

    def play(self, meanwhile: Callable[[], object]) -> None:
        """Fill the pairings with their games."""
        if any(isinstance(entrant, Level) for entrant in self.entrants):
            search.shared_engine()  # any compiling happens once, and where Ctrl-C can reach it
        runs = self._chained_runs() if self.one_stream else self._even_runs()
        side_by_side = min(self.jobs, len(runs)) > 1
        with cores.workers(self.jobs) as (pool, stop):
            pending = [pool.submit(self._play_run, run, side_by_side, stop) for run in runs]
            while pending:
                done, pending = wait(pending, _LOOK_EVERY_S, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                meanwhile()
        for pairing in self.pairings:
            pairing.games.sort(key=lambda game: game.number)

    def silent_for(self, seconds: float) -> list[Entrant]:
        """Those whose answer has been awaited for so long."""
        now = time.monotonic()
        return [each.entrant for each in self._guests if now - (each.asked_at or now) > seconds]

    def _loads(self, place: int, stop: threading.Event) -> bool:
        entrant = self.entrants[place]
        if not isinstance(entrant, File | Program):
            return True
        with contextlib.closing(Guest(entrant, self.rules, random.Random(), stop)) as guest:
            self._guests.append(guest)
            guest.begin_game()
            return guest.can_load

    def _chained_runs(self) -> list[Run]:
        """A bot's state and `random` go on to its next opponent. A level's seeds start again."""
        chain: Run = []
        apart: list[Run] = []
        for pairing in self.pairings:
            if None in self._levels(pairing):
                chain.append((pairing, range(self.games)))
            else:
                apart.append([(pairing, range(self.games))])
        return [chain, *apart] if chain else apart

    def _even_runs(self) -> list[Run]:
        """Enough to keep the cores busy, and no more, since each has to start its processes."""
        parts = min(self.jobs, math.ceil(4 * self.jobs / len(self.pairings)))
        share = 2 * math.ceil(self.games / parts / 2)
        runs: list[Run] = []
        for pairing in self.pairings:
            step = self.games if AUTO in self._levels(pairing) else share
            for first in range(0, self.games, step):
                runs.append([(pairing, range(first, min(first + step, self.games)))])
        return runs

    def _levels(self, pairing: Pairing) -> list[str | None]:
        sides = [self.entrants[place] for place in pairing.sides]
        return [side.level if isinstance(side, Level) else None for side in sides]

    def _play_run(self, run: Run, side_by_side: bool, stop: threading.Event) -> None:
        chance = random.Random(self.seed)
        with contextlib.ExitStack() as closing:
            # A level spends most of its time in Python, so threads alone would share one core.
            levels = None
            if side_by_side and any(any(self._levels(pairing)) for pairing, _ in run):
                levels = closing.enter_context(contextlib.closing(Remote(stop)))
            players: dict[int, Player] = {}
            for place in sorted({place for pairing, _ in run for place in pairing.sides}):
                entrant = self.entrants[place]
                if isinstance(entrant, Level):
                    players[place] = entrant.level
                    continue
                if isinstance(entrant, Person):
                    assert self.stage
                    players[place] = partial(self.stage.ask, stop=stop)
                    continue
                players[place] = guest = Guest(entrant, self.rules, chance, stop)
                guest.can_load = place not in self._unfit
                closing.callback(guest.close)
                self._guests.append(guest)
                guest.begin_game()
            for pairing, numbers in run:
                sides = [players[place] for place in pairing.sides]
                seated = [self.entrants[place] for place in pairing.sides]
                for game in self._play_series(sides, seated, numbers, chance, levels, stop):
                    pairing.games.append(game)
                    if stop.is_set():
                        raise cores.Stopped

    def _play_series(
        self,
        sides: list[Player],
        seated: list[Entrant],
        numbers: range,
        chance: random.Random,
        levels: Remote | None,
        stop: threading.Event,
    ) -> Iterator[Game]:
        guests = [side for side in sides if isinstance(side, Guest)]
        reply = partial(levels.call, "reply") if levels and guests else search.reply
        series = Series(sides, self.seed, reply)
        for number in numbers:
            if not self.one_stream:
                series.seeds.seed(f"levels {self.seed} {number}")
                chance.seed(f"bots {self.seed} {number}")
            for guest in guests:
                guest.begin_game()
            start = self.starts[number // 2 % len(self.starts)]
            if self.stage:
                game = series.play(number, start, partial(self.stage.follow, seated, stop=stop))
            elif levels and not guests:  # a message for each move would cost as much as the move
                series, game = levels.call("play", series, number, start)
            else:
                game = series.play(number, start)
            game = game._replace(both_forfeited=_neither_can_move(game, sides))
            if self.stage:
                self.stage.finish(seated, game, stop)
            yield game


def _neither_can_move(game: Game, sides: Sequence[Player]) -> bool:
    """A bot that has not been asked yet wins by forfeit only if it has a move itself."""
    if game.end.moves != game.start.moves:
        return False
    other = sides[1 - game.side_at(len(game.start.moves))]
    return isinstance(other, Guest) and not other.can_reply(game.start)
