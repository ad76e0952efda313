"""Faults on purpose, to see the board heal. Only the `drill` command imports this."""

import asyncio
from time import sleep_ms

from firmware.game.rules import Grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.system.supervisor import Supervisor

_DROP = Grid.drop


class Drill(Exception):
    pass


def start(supervisor: "Supervisor", name: str, task: str) -> None:
    if name == "move":
        Grid.drop = _faulty_drop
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


def _faulty_drop(self: Grid, col: int) -> None:
    Grid.drop = _DROP
    raise Drill("a bug inside a move")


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
