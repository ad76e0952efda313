"""One game of an agent, as Kaggle's ConnectX runs it. tools/stress/kaggle.py compares the two."""

import time
from collections.abc import Callable
from typing import Any

from connect4.arena.matches import BadMove
from connect4.notation.position import Position

_ACT_TIMEOUT_S = 2
_OVERAGE_S = 60


class Agent:
    def __init__(
        self,
        function: Callable[..., Any],
        path: str,
        move_time: float | None,
        load_s: float,
        remark: Callable[[str], object],
    ) -> None:
        """Running its file took `load_s`, which counts towards the first move."""
        self.overage_s: float = _OVERAGE_S  # what its moves may still take beyond their time
        self._function, self._path, self._remark = function, path, remark
        self._timeout_s = move_time or _ACT_TIMEOUT_S
        self._load_s = load_s

    def __call__(self, position: Position) -> int:
        arguments = self._observation(position), self._configuration(position)
        began = time.monotonic() - self._load_s
        answer = self._function(*arguments[: argument_count(self._function)])
        beyond_s = max(0, time.monotonic() - began - self._timeout_s)
        self.overage_s, self._load_s = max(0, self.overage_s - beyond_s), 0
        if answer is None:
            self._remark("it returned None, which Kaggle takes for column 0")
            return 0
        if isinstance(answer, bool) or not isinstance(answer, int):
            raise BadMove(
                f"it returned {answer!r}, of the type {type(answer).__name__}, for {position!r}. "
                "Kaggle calls all but a plain int invalid: return int(column)"
            )
        return answer

    def _observation(self, position: Position) -> "Fields":
        return Fields(
            remainingOverageTime=self.overage_s,
            step=len(position.moves),
            board=[cell for row in position.board for cell in row],
            mark=position.turn,
        )

    def _configuration(self, position: Position) -> "Fields":
        return Fields(
            episodeSteps=1000,
            actTimeout=self._timeout_s,
            runTimeout=1200,
            columns=position.cols,
            rows=position.rows,
            inarow=4,
            agentTimeout=_OVERAGE_S,
            timeout=self._timeout_s,
            __raw_path__=self._path,
        )


def argument_count(function: Any) -> int:
    return min(2, function.__code__.co_argcount) if hasattr(function, "__code__") else 2


class Fields(dict[str, Any]):
    """A dictionary whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no '{name}', only {', '.join(self)}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value
