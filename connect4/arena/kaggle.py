"""The arguments that Kaggle's ConnectX gives an agent."""

from collections.abc import Callable
from typing import Any

from connect4.notation.position import Position

_ACT_TIMEOUT_S = 2
_OVERAGE_S = 60


class Fields(dict[str, Any]):
    """A dictionary whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no '{name}', only {', '.join(self)}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def act(agent: Callable[..., Any], position: Position, path: str, move_time: float | None) -> Any:
    observation = Fields(
        remainingOverageTime=0 if move_time else _OVERAGE_S,
        step=len(position.moves),
        board=[cell for row in position.board for cell in row],
        mark=position.turn,
    )
    configuration = Fields(
        episodeSteps=1000,
        actTimeout=move_time or _ACT_TIMEOUT_S,
        runTimeout=1200,
        columns=position.cols,
        rows=position.rows,
        inarow=4,
        agentTimeout=_OVERAGE_S,
        timeout=move_time or _ACT_TIMEOUT_S,
        __raw_path__=path,
    )
    wanted = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    return agent(*(observation, configuration)[:wanted])
