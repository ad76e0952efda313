"""Any program as a bot. It speaks as `think` does: a move string in, a column out."""

import contextlib
import os
import subprocess

from connect4.arena.entrants import BadPlayer, Program
from connect4.arena.matches import BadMove
from connect4.notation.position import Position


class ProgramBot:
    __name__ = "the program"
    overage_s = 0

    def __init__(self, program: Program) -> None:
        self._program = program
        self._start()

    def begin_game(self) -> None:
        """A program learns of a new game from its moves alone."""

    def __call__(self, position: Position) -> int:
        line = self._answer(position)
        if not line and self._has_answered and self._child.wait() == 0:  # it answers once a run
            self.close()
            self._start()
            line = self._answer(position)
        if not line:
            raise ChildProcessError(f"it ended with status {self._child.wait()} and no answer")
        self._has_answered = True
        playable = [column + 1 for column in position.playable]
        word = line.split()[0]
        if word not in map(str, playable):
            raise BadMove(
                f"it answered {line.strip()[:80]!r} to '{position}'; "
                f"the playable columns, counted from 1, are {playable}"
            )
        return int(word) - 1

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._child.communicate()

    def _start(self) -> None:
        try:
            self._child = subprocess.Popen(
                self._program.command,
                cwd=self._program.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "PYTHONUNBUFFERED": "1"},
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise BadPlayer(f"it cannot be run: {error.strerror}") from None
        self._has_answered = False

    def _answer(self, position: Position) -> str:
        """The next line that is not blank, or nothing if the program has ended."""
        assert self._child.stdin and self._child.stdout
        with contextlib.suppress(OSError):
            print(position, file=self._child.stdin, flush=True)
        return next(filter(str.strip, self._child.stdout), "")
