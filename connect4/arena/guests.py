"""A file or a program as the match sees it: a bot that may overrun or fail."""

import math
import random
import time
from collections.abc import Callable
from threading import Event
from typing import Any, NamedTuple

from connect4.arena.entrants import BadPlayer, File, Program
from connect4.arena.matches import BadMove, Forfeit
from connect4.arena.processes import Crash, Remote
from connect4.notation.position import Position

# Under a move time, these are granted besides: to run a file, and for a program's first answer.
_LOAD_S = 20.0
_START_S = 3.0


class Rules(NamedTuple):
    move_time: float | None
    faults_forfeit: bool  # otherwise a fault ends the match
    on_forfeit: Callable[[str, str], object]  # with the player's name and the cause


class Failed(Exception):
    """A player's fault ends the match, with this exit status."""

    def __init__(self, text: str, status: int) -> None:
        super().__init__(text)
        self.status = status


class Guest:
    """`chance` stands in for `random` in its process, so that several can share one stream."""

    def __init__(
        self, entrant: File | Program, rules: Rules, chance: random.Random, stop: Event
    ) -> None:
        self.entrant = entrant
        self.asked_at: float | None = None  # while an answer is awaited
        self._rules, self._chance, self._stop = rules, chance, stop
        self._remote: Remote | None = None
        self._can_load = True
        self._extra_s = 0.0

    def begin_game(self) -> None:
        if not self._can_load:
            return
        if not self._remote:
            self._remote = Remote(self._stop)
            self._extra_s = _START_S if isinstance(self.entrant, Program) else 0
        move_time = self._rules.move_time
        try:
            request = "begin_game", self._chance.getstate(), self.entrant, move_time
            self._chance.setstate(self._call(request, _LOAD_S, "while it was loaded"))
        except Forfeit:
            self._can_load = False

    def __call__(self, position: Position) -> int:
        if not self._can_load:
            raise Forfeit
        request = "move", self._chance.getstate(), position.moves, position.cols, position.rows
        state, column = self._call(request, self._extra_s, f"in {position!r}")
        self._chance.setstate(state)
        self._extra_s = 0
        return column

    def close(self) -> None:
        if self._remote:
            self._remote.close()
            self._remote = None

    def _call(self, request: tuple[Any, ...], extra_s: float, where: str) -> Any:
        assert self._remote
        name, within_s = self.entrant.name, (self._rules.move_time or math.inf) + extra_s
        self.asked_at = time.monotonic()
        try:
            return self._remote.call(*request, within_s=within_s)
        except TimeoutError:
            cause = f"{name} took over {within_s:g} s {where}."
        except (BadPlayer, BadMove, Crash) as error:
            if isinstance(error, Crash):
                cause, status = f"{name} failed {where}:\n{error}", 1
            else:
                cause, status = f"{name}: {error}.", 2
            if not self._rules.faults_forfeit:
                raise Failed(cause, status) from None
        finally:
            self.asked_at = None
        self.close()
        self._rules.on_forfeit(name, cause)
        raise Forfeit
