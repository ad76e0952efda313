"""Faults on purpose, to see the board heal."""

import asyncio
from time import sleep_ms

from firmware.game.rules import Grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.system.supervisor import Supervisor


class Drill(Exception):
    pass


def start(supervisor: "Supervisor", name: str, task: str) -> None:
    if name == "move":
        _spoil_next_move()
    elif name == "hang":
        asyncio.create_task(_hang())
    elif name == "supervisor":
        asyncio.create_task(_kill(supervisor.tasks[name]))
    elif name in ("kill", "crashloop") and task in supervisor.bodies:
        if name == "crashloop":
            supervisor.bodies[task] = _fail
        asyncio.create_task(_kill(supervisor.tasks[task]))
    else:
        tasks = ", ".join(sorted(supervisor.bodies))
        raise ValueError(
            "the drills are: move, hang, supervisor, kill TASK, crashloop TASK; the tasks: " + tasks
        )


def _spoil_next_move() -> None:
    sound_after = Grid.after

    def faulty_after(self: Grid, move: int) -> Grid:
        Grid.after = sound_after
        raise Drill("a bug inside a move")

    if sound_after.__name__ == "after":  # else the next move is spoilt already
        Grid.after = faulty_after


async def _kill(task: "Any") -> None:
    """From a task of its own, since the console's cannot cancel itself."""
    await asyncio.sleep_ms(50)
    task.cancel()


async def _fail() -> None:
    raise Drill("a task that cannot start")


async def _hang() -> None:
    await asyncio.sleep_ms(50)
    while True:
        sleep_ms(100)
