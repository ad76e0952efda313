"""Many tasks on the game API at once, with the store on real littlefs."""

import asyncio
import random
from typing import Any, NamedTuple

from firmware.game.rules import Grid
from tools.stress.littlefs_flash import Chip, Firmware


class Load(NamedTuple):
    attempts: int
    moves: int
    reads: int
    faults: list[str]


def illegal(state: dict[str, Any]) -> bool:
    grid = Grid(state["cols"], state["rows"])
    try:
        for column in state["moves"]:
            grid.drop(column)
    except ValueError:
        return True
    board = bytes(cell for row in state["board"] for cell in row)
    ended = state["status"] in ("won", "draw")
    return (board, state["winner"], ended) != (grid.cells, grid.winner, grid.over)


def compete(tables: int, attempts: int, reads: int) -> Load:
    """Eight players and four spectators share each table, where one game follows another."""
    firmware, chance = Firmware(), random.Random(1)
    games = firmware.boot(Chip(), format=True)
    accepted: dict[str, list[tuple[int, int]]] = {}
    faults: list[str] = []
    done = {"attempts": 0, "reads": 0}

    def new_game() -> str:
        id = f"game {len(accepted)}"
        games.create_game(id, "Ada", "red")
        games.join_game(id, "Bo", "yellow")
        accepted[id] = []
        return id

    def check(id: str) -> None:
        state = games.get_game(id)
        if illegal(state) or accepted[id] != [(1 + n % 2, c) for n, c in enumerate(state["moves"])]:
            faults.append(id)

    async def player(table: int, number: int) -> None:
        while done["attempts"] < attempts:
            done["attempts"] += 1
            id, column = current[table], chance.randrange(-1, 8)
            await _dither(chance)  # others may move, or end the game, meanwhile
            try:
                result = games.drop_token(id, number, column)
            except firmware.GameError:
                continue
            accepted[id].append((number, column))
            if result != "playing":
                check(id)
                current[table] = new_game()

    async def spectator(table: int) -> None:
        while done["reads"] < reads:
            done["reads"] += 1
            check(current[table])
            await _dither(chance)

    async def everyone() -> None:
        players = [player(table, 1 + n % 2) for table in range(tables) for n in range(8)]
        await asyncio.gather(*players, *(spectator(n % tables) for n in range(4 * tables)))

    current = [new_game() for _ in range(tables)]
    asyncio.run(everyone())
    moves = sum(map(len, accepted.values()))
    return Load(done["attempts"], moves, done["reads"], faults)


async def _dither(chance: random.Random) -> None:
    for _ in range(chance.randint(1, 3)):
        await asyncio.sleep(0)
