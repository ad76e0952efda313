"""Under the other rules: whether each level beats the one below, and how long the Pico thinks."""

import argparse
import random
import re
from collections.abc import Iterator
from itertools import pairwise

from firmware.ai.engine import Engine
from firmware.game.rules import Grid, number_of
from firmware.game.variants import NAMES, RULES
from tools.bench import builds
from tools.bench.host import Host
from tools.bench.report import Figure
from tools.emulator.board import EmulatedBoard

_LEVELS = ("beginner", "easy", "medium", "hard")
_TIMED_AT = (0, 3, 8, 15, 25, 35, 60, 100, 180)  # moves into a game


def _points(rules: type[Grid], upper: str, lower: str, games: int) -> float:
    """The upper level's share. They start in turn."""
    engine, seeds, points = Engine("", 4096), random.Random(1), 0.0
    for number in range(games):
        grid, seat = rules(7, 6), 1 + number % 2
        while not grid.over:
            engine.start_reply(grid, upper if grid.turn == seat else lower, seeds.getrandbits(30))
            while not engine.step():
                pass
            grid = grid.after(engine.column)
        points += 1 if grid.winner == seat else 0 if grid.winner else 0.5
    return points / games


def quiet_positions(rules: type[Grid]) -> Iterator[list[int]]:
    """Of one long game, in which nobody can win at once. That makes the search go furthest."""

    def is_quiet(grid: Grid) -> bool:
        return not grid.over and not any(grid.after(move).over for move in grid.legal())

    def game(seed: int) -> bytes:
        dice, grid = random.Random(seed), rules(7, 6)
        while quiet := [after for after in map(grid.after, grid.legal()) if is_quiet(after)]:
            grid = dice.choice(quiet)
        return grid.moves

    moves = max(map(game, range(10)), key=len)
    for count in _TIMED_AT:
        if count <= len(moves):
            yield [number_of(move) for move in moves[:count]]


def _reply_ms(host: Host, name: str, moves: list[int]) -> int:
    id, said = f"{name} {len(moves)}", len(host.pico.usb)
    host.call("start_game", id, ["Ada", "Bo"], 6, 7, "hard", 1 + len(moves) % 2, moves, "red", name)
    pattern = re.compile(rb"computer: hard, .* (\d+) ms")
    host.wait_until(lambda: pattern.search(host.pico.usb, said), "the computer's move")
    host.call("stop_game", id)
    return int(pattern.findall(host.pico.usb, said)[0])


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    for name in NAMES[1:]:
        for lower, upper in pairwise(_LEVELS):
            share = _points(RULES[name], upper, lower, 20 if options.quick else 200)
            yield Figure(
                f"{name}: {upper} against {lower}", f"{share:.1%}", "over 50%", share > 0.5
            )
    for build in builds.at_all_limits(options, {"demo_after_s": 0}):
        yield Figure(build.title, "")
        with EmulatedBoard(build.image, build.wiring) as board:
            host = Host(board)
            host.await_menu()
            host.call("stop_game", host.call("list_games", 0, "active")["games"][0]["id"])
            for name in NAMES[1:]:
                times = [_reply_ms(host, name, moves) for moves in quiet_positions(RULES[name])]
                value = f"{max(times)} ms, of {len(times)}"
                yield Figure(f"{name}: longest reply of hard", value, "1000", max(times) <= 1000)
            host.check_log()
