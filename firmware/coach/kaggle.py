"""Agents for Kaggle's ConnectX: which function of a file plays, and what it is given."""

from micropython import const

from firmware.game.position import MOVE_MS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.game.position import Position

_MOVE_S = MOVE_MS // 1000
_TOO_MANY = const(24)  # arguments


def agent_in(names: "dict[str, Any]", path: str) -> str | None:
    """The name of the file's last callable, as on Kaggle; or None if `play(position)` plays."""
    callables = [name for name in names if callable(names[name])]
    if not callables:
        raise NameError(path + " has no function play(position), and no agent for Kaggle")
    last = callables[-1]
    return None if "play" in callables and _play_plays(last, path) else last


def _play_plays(last: str, path: str) -> bool:
    """As in `match`, by the names of the arguments. Many agents have a helper called `play`."""
    first, second, _ = _outline("play", path)
    if first.startswith(b"obs") or (second[:1].isalpha() and b"=" not in second):
        return False
    if first.startswith(b"pos") or last == "play":
        return True
    lasts_first, lasts_second, is_called = _outline(last, path)
    is_agent = "agent" in last or lasts_first.startswith(b"obs") or lasts_second[:4] == b"conf"
    return is_called or not (is_agent or (second and lasts_first))


def _outline(name: str, path: str) -> tuple[bytes, bytes, bool]:
    """A function's first two arguments as the source has them, and whether a function calls it."""
    word, head, is_called = name.encode(), b"", False
    with open(path, "rb") as file:
        for line in file:
            if line.startswith(b"def " + word + b"("):
                head = line
            elif head and b")" not in head:
                head += line
            elif line[:1] in b" \t" and word + b"(" in line:
                is_called = True
    given = head.partition(b"(")[2].partition(b")")[0].split(b",") + [b""]
    return given[0].strip(), given[1].strip(), is_called


def argument_count(function: "Callable[..., Any]") -> int:
    """The most that it takes. MicroPython tells that only when it refuses a call."""
    try:
        function(*range(_TOO_MANY))
    except Exception as error:
        before, found, _ = str(error).partition(" positional ")
        if found:
            return int(before.split()[-1])
    return 2


class Fields(dict):
    """A dictionary whose keys are also attributes."""

    def __getattr__(self, name: str) -> "Any":
        if name not in self:
            raise AttributeError(f"there is no '{name}', only {', '.join(self)}")
        return self[name]

    def copy(self) -> "Fields":
        return Fields(self.items())


def arguments(position: "Position") -> tuple[Fields, Fields]:
    """The observation and the configuration."""
    observation = Fields(
        remainingOverageTime=0,
        step=len(position.moves),
        board=[cell for row in position.board for cell in row],
        mark=position.turn,
    )
    configuration = Fields(
        episodeSteps=1000,
        actTimeout=_MOVE_S,
        runTimeout=1200,
        columns=position.cols,
        rows=position.rows,
        inarow=4,
        agentTimeout=0,
        timeout=_MOVE_S,
    )
    return observation, configuration
