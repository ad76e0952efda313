"""A file or a program as the match sees it: a bot that may overrun or fail."""

import math
import random
import textwrap
import time
from collections.abc import Callable
from threading import Event
from typing import Any, NamedTuple

from connect4.arena.entrants import BadPlayer, File, Program
from connect4.arena.matches import BadMove, Forfeit
from connect4.arena.processes import Answer, Crash, Remote
from connect4.notation.position import Position
from connect4.notation.printable import printable, printable_lines

# Under a move time, these are granted besides: to run a file, and for a process's first answer.
_LOAD_S = 60.0
_START_S = 3.0


class Rules(NamedTuple):
    move_time: float | None
    faults_forfeit: bool  # otherwise a fault ends the match
    on_forfeit: Callable[[str, str], object]  # with the player's name and the cause
    on_remark: Callable[[str, str], object]  # likewise, and again and again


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
        self.can_load = True
        self._extra_s = 0.0

    def begin_game(self) -> None:
        if not self.can_load:
            return
        if not self._remote:
            self._remote = Remote(self._stop)
            self._extra_s = _START_S
        try:
            answer = self._call("begin_game", [self.entrant], _LOAD_S, "while it was loaded")
            self._extra_s = answer.overage_s or self._extra_s
        except Forfeit:
            self.can_load = False

    def __call__(self, position: Position) -> int:
        if not self.can_load:
            raise Forfeit
        given = [position.moves, position.cols, position.rows]
        answer = self._call("move", given, self._extra_s, f"in {position!r}")
        self._extra_s = answer.overage_s
        return answer.column

    def can_reply(self, position: Position) -> bool:
        """Whether it would have had a move, had the other side made one here."""
        try:
            self(position.after(position.playable[0]))
        except Forfeit:
            return False
        return True

    def close(self) -> None:
        if self._remote:
            self._remote.close()
            self._remote = None

    def _call(self, request: str, given: list[Any], extra_s: float, where: str) -> Answer:
        assert self._remote
        name, move_time = self.entrant.name, self._rules.move_time
        within_s = (move_time or math.inf) + extra_s
        self.asked_at = time.monotonic()
        try:
            state = self._chance.getstate()
            answer = self._remote.call(request, state, move_time, *given, within_s=within_s)
        except TimeoutError:
            cause = f"{name} took over {round(within_s, 2):g} s {where}."
        except (BadPlayer, BadMove, Crash) as error:
            cause, status = f"{name}: {printable(str(error))}.", 2
            if isinstance(error, Crash):  # indented, no line of it can pass for one of ours
                lines = textwrap.indent(printable_lines(str(error)), "  ")
                cause, status = f"{name} failed {where}:\n{lines}", 1
            if not self._rules.faults_forfeit:
                raise Failed(cause, status) from None
        else:
            self._chance.setstate(answer.chance)
            for remark in answer.remarks:
                self._rules.on_remark(name, f"{name}: {printable(remark)}.")
            return answer
        finally:
            self.asked_at = None
        self.close()
        self._rules.on_forfeit(name, cause)
        raise Forfeit
