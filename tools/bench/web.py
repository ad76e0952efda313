"""The time from a move to its spectators on loopback, and what they add to the serial line."""

import argparse
import asyncio
import json
import math
import multiprocessing
import random
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import httpx
from websockets.asyncio.client import ClientConnection, connect

from connect4.analysis import Position
from connect4.web.command import SWITCH_INTERVAL_S
from connect4.web.simulated import SimulatedWire
from tools.serving import serving

_GAMES, _SPECTATORS = 32, 100
_DRAW = "146341757764742526565314572532461722133163"
_TARGET_MS = 100
_PATIENCE_S = 60
_ANALYSED_DISCS = 12


class Load(NamedTuple):
    name: str
    spectators: int = _SPECTATORS
    see_all: bool = False  # each follows every game, as the start page does
    pause_s: float = 2.0  # a game's mean time between moves
    hurry: bool = True
    thinking: bool = False  # the last game is against the perfect computer, which never rests
    analyses: int = 0  # so many clients ask for one analysis after another


# The others are there to compare.
_AT_PICO_PACE = Load("one game each, at a Pico's modelled pace", pause_s=4.0, hurry=False)
_JUDGED = (
    Load("one game each, while four analyses run", analyses=4),
    _AT_PICO_PACE,
    _AT_PICO_PACE._replace(name="a Pico's pace, while four analyses run", analyses=4),
)
_LOADS = (
    Load("no spectator", spectators=0),
    Load("100 spectators, one game each"),
    Load("100 spectators, each of all games", see_all=True),
    Load("one game each, the computer thinking", thinking=True),
    *_JUDGED,
)


class CountingWire(SimulatedWire):
    """Counts JSON-RPC lines in both directions, but for the heartbeat.

    That goes by the clock, as does the log, where an idle board tells of its demo.
    """

    lines = 0
    _beat = b""

    def open(self, receive: Callable[[bytes], None], lost: Callable[[str], None]) -> None:
        def count(data: bytes) -> None:
            for line in data.splitlines():
                self.lines += line.startswith(b"{") and not line.startswith(self._beat)
            receive(data)

        super().open(count, lost)

    def send(self, data: bytes) -> None:
        request = json.loads(data)
        if request["method"] in ("watch", "set_time", "get_status"):
            self._beat = b'{"jsonrpc":"2.0","id":%d,' % request["id"]
        else:
            self.lines += 1
        super().send(data)


async def _spectate(
    socket: ClientConnection, ids: list[str], moves: int, sent: dict[str, list[float]]
) -> list[float]:
    """The delay of each move, from the moment before its PATCH was sent."""
    seen, delays_ms = dict.fromkeys(ids, 0), []
    while len(delays_ms) < len(ids) * moves:
        message, now = json.loads(await socket.recv()), time.perf_counter()
        if message["type"] == "game" and (id := message["id"]) in seen:
            count = len(message["game"]["moves"])
            delays_ms += [(now - at) * 1000 for at in sent[id][seen[id] : count]]
            seen[id] = count
    return delays_ms


async def _keep_computer_busy(client: httpx.AsyncClient) -> None:
    """Each game is given up after a few replies, before the search has an easy time."""
    dice = random.Random(1)
    while True:
        game = (await client.post("/game", json={"level": "perfect"})).headers["location"]
        for _ in range(5):
            await client.patch(game, json={"column": dice.randrange(7)})
            while (await client.get(game)).json()["activePlayer"] == 2:
                await asyncio.sleep(0.05)
        await client.delete(game)


async def _keep_analysing(client: httpx.AsyncClient, seed: int) -> None:
    """Positions just past the opening, which take the longest."""
    dice = random.Random(seed)
    while True:
        position = Position()
        while len(position.moves) < _ANALYSED_DISCS and not position.over:
            position = position.after(dice.choice(position.playable))
        if not position.over:
            (await client.get("/analysis", params={"moves": str(position)})).raise_for_status()


async def _clients(address: str, load: Load, moves: int) -> list[float]:
    async with httpx.AsyncClient(base_url=address, timeout=_PATIENCE_S, trust_env=False) as client:
        ids = [(await client.post("/game")).json()["id"] for _ in range(_GAMES - load.thinking)]
        sent: dict[str, list[float]] = {id: [] for id in ids}

        async def play(number: int, id: str) -> None:
            dice = random.Random(number)
            for digit in _DRAW[:moves]:
                await asyncio.sleep(dice.uniform(0, 2 * load.pause_s))
                sent[id].append(time.perf_counter())
                answer = await client.patch(f"/game/{id}", json={"column": int(digit) - 1})
                answer.raise_for_status()

        watching = []
        for number in range(load.spectators):
            id = ids[number % len(ids)]
            query = "watch=games" if load.see_all else f"game={id}"
            socket = await connect(f"ws{address.removeprefix('http')}/live?{query}", proxy=None)
            (await client.get(f"/game/{id}")).raise_for_status()
            followed = ids if load.see_all else [id]
            watching.append(asyncio.create_task(_spectate(socket, followed, moves, sent)))
        (await client.get("/analysis")).raise_for_status()  # the server has loaded its search
        chores = [_keep_analysing(client, seed) for seed in range(load.analyses)]
        if load.thinking:
            chores.append(_keep_computer_busy(client))
        busy = [asyncio.create_task(chore) for chore in chores]
        await asyncio.gather(*(play(number, id) for number, id in enumerate(ids)))
        delays = await asyncio.wait_for(asyncio.gather(*watching), _PATIENCE_S)
        for chore in busy:
            if not chore.cancel():
                chore.result()  # it has failed, so the load was not what its name says
        return sorted(ms for some in delays for ms in some)


def _run_clients(address: str, load: Load, moves: int) -> list[float]:
    return asyncio.run(_clients(address, load, moves))


def measure(load: Load, moves: int) -> tuple[list[float], int]:
    """The sorted delays, and the lines on the serial line. The clients get their own process."""
    with (
        tempfile.TemporaryDirectory() as flash,
        serving(wire := CountingWire(Path(flash), 1, load.hurry)) as address,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        wire.lines = 0
        return pool.submit(_run_clients, address, load, moves).result(), wire.lines


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=16, choices=range(1, 43), metavar="1..42")
    parser.add_argument("--only", default="", metavar="WORD", help="the loads with it in the name")
    options = parser.parse_args(argv)
    moves, loads = options.moves, [load for load in _LOADS if options.only in load.name]
    if not loads:
        parser.error(f"no load has '{options.only}' in its name")
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    print(f"{_GAMES} games of {moves} moves on the simulator; target: 99% under {_TARGET_MS} ms")
    print(f"{'':42}{'serial lines':>13}{'deliveries':>11}{'median':>8}{'99%':>7}{'worst':>7}")
    traffic, missed = set(), []
    for load in loads:
        delays, lines = measure(load, moves)
        row = f"{load.name:42}{lines:13}"
        if delays:
            median, high = (delays[math.ceil(len(delays) * part) - 1] for part in (0.5, 0.99))
            row += f"{len(delays):11}{median:8.0f}{high:7.0f}{delays[-1]:7.0f} ms"
            row += "" if high < _TARGET_MS else f"  (over {_TARGET_MS})"
            if load in _JUDGED and high >= _TARGET_MS:
                missed.append(load.name)
        if not load.thinking:
            traffic.add(lines)
        print(row, flush=True)
    print("Spectators " + ("add no" if len(traffic) == 1 else "CHANGE the") + " serial traffic.")
    print(f"The target is MISSED with: {'; '.join(missed)}." if missed else "The target is met.")
    return 0 if not missed and len(traffic) == 1 else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
