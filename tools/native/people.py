"""Scripted players who stand in for people: they see one move ahead, and like the centre."""

import random
from typing import Any

from tools.native.games import Player, open_columns

_LIKING = (1, 3, 6, 12, 6, 3, 1)

# How many threats in ten each blocks, and whether it keeps from playing under one.
HABITS = {"careless": (7, False), "blocker": (10, False), "careful": (10, True)}


def person(name: str, engine: Any, chance: random.Random) -> Player:
    """One of HABITS, or `random`, who does not even take a win. It borrows the engine's search."""
    if name == "random":
        return lambda grid: chance.choice(open_columns(grid))
    blocks_in_ten, looks_above = HABITS[name]
    search = engine.work.search

    def choose(grid: Any) -> int:
        search.begin(grid.cols, grid.rows)
        search.rank_cells(0, 0)
        search.load(bytearray(grid.moves + b"\0"), len(grid.moves))
        blocks = search.blocks if chance.randrange(10) < blocks_in_ten else 0
        wanted = search.wins or blocks or (search.safe if looks_above else 0) or search.room
        columns = [col for col in range(grid.cols) if wanted >> col & 1]
        return chance.choices(columns, [_LIKING[col] for col in columns])[0]

    return choose
