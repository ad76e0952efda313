"""How many of the mistakes in ordinary games the review marks, and how long that takes."""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from connect4.engine.search import finish
from host_sim.runtime import load_pure
from tools.bench import review_on_pico
from tools.book.referee import Referee
from tools.emulator.board import stock_image
from tools.native.engines import native_engine
from tools.native.games import Computer, Player, open_columns, play, win_or_block
from tools.native.report import Figure, report

_REVIEW = load_pure("firmware.coach.review")
_RESULTS = {"win": 1, "draw": 0}
_EMULATED_GAMES = 5  # the longest ones, and as many again of the rest


def distracted(chance: random.Random) -> Player:
    """Wins or blocks four times in five, and otherwise plays near the middle without looking."""
    careful = win_or_block(chance)

    def player(grid: Any) -> int:
        if chance.random() < 0.8:
            return careful(grid)
        columns = open_columns(grid)
        return chance.choices(columns, [1 + min(c, grid.cols - 1 - c) for c in columns])[0]

    return player


def games(engine: Any, count: int) -> Iterator[bytes]:
    """Every pairing in turn of the levels and two casual players."""
    players: list[Player] = [
        Computer(engine, level, 4) for level in load_pure("firmware.ai").LEVELS
    ]
    players += [win_or_block(random.Random(4)), distracted(random.Random(5))]
    for game in range(count):
        first, second = divmod(game % len(players) ** 2, len(players))
        yield play(players[first], players[second]).moves


def reviewed(engine: Any, moves: bytes, max_nodes: int) -> tuple[Any, list[Any], int]:
    """A finished review, the answers that it got, and the nodes that they took."""
    review, answers, nodes = _REVIEW.Review(moves, 7, 6, max_nodes), [], 0
    while not review.done:
        if question := review.ask():
            engine.start_solve(question[0], 7, 6, question[1], True)
            nodes += finish(engine).nodes
            answers.append((engine.outcome, engine.column, engine.source))
            review.answer(*answers[-1])
    return review, answers, nodes


def judge(review: Any, referee: Referee) -> Counter[str]:
    """A mark is false if its move, its `gave_up` or its `better` column is not as it says."""
    moves, tally = review.moves, Counter()
    truth = [referee.outcome(moves[:count]) for count in range(len(moves) + 1)]
    mistakes = [move for move in range(1, len(truth)) if truth[move - 1] > -truth[move]]
    for note in map(review.note, review.teaching_order()):
        move, better = note["move"], note["better"]
        kept = None if better is None else referee.outcome_of(moves[: move - 1], better)
        if note["gave_up"]:
            had = _RESULTS[note["gave_up"]]
            right = move in mistakes and had == truth[move - 1] and kept in (had, None)
            tally["marked" if right else "false"] += 1
            tally["no column"] += better is None
        else:
            tally["explained only"] += 1
            tally["false"] += kept is None or kept < -truth[move] or better == moves[move - 1]
    tally["mistakes"] = len(mistakes)
    if mistakes:
        tally["decided"] = 1
        tally["deciding found"] = int(review.deciding_move() == mistakes[-1])
    tally["false"] += review.deciding_move() not in (None, *mistakes[-1:])
    return tally


def _spread(nodes: list[int]) -> str:
    nodes = sorted(nodes)
    return "; ".join(f"{nodes[(len(nodes) - 1) * share // 100]:,}" for share in (50, 99, 100))


def measure(count: int, limits: list[int], image: Path | None) -> Iterator[Figure]:
    engine, referee = native_engine(), Referee()
    played = list(games(engine, count))
    for limit in limits:
        tally, nodes = Counter(), []
        for moves in played:
            review, _, spent = reviewed(engine, moves, limit)
            tally += judge(review, referee)
            nodes.append(spent)
        share = tally["marked"] / tally["mistakes"]
        marked = f"{tally['marked']} of {tally['mistakes']}, {share:.2%}"
        yield Figure("review", f"{count} games, {limit:,} nodes a position")
        yield Figure("  mistakes marked", marked, "at least 98%", share >= 0.98)
        yield Figure("  false marks", str(tally["false"]), "none", not tally["false"])
        yield Figure("  marks with no better column", str(tally["no column"]))
        yield Figure("  deciding moves found", f"{tally['deciding found']} of {tally['decided']}")
        yield Figure("  notes with no result given up", str(tally["explained only"]))
        yield Figure("  nodes a game: median, 99%, most", _spread(nodes))
    longest = sorted(set(played), key=lambda moves: (len(moves), moves))[-_EMULATED_GAMES:]
    sample = longest + played[:: max(1, count // _EMULATED_GAMES)]
    reviews = [reviewed(engine, moves, _REVIEW.BOARD_NODES)[:2] for moves in sample]
    yield from review_on_pico.measure(stock_image(image), reviews)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.review", description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument(
        "--max-nodes", type=int, nargs="+", default=[_REVIEW.BOARD_NODES], help="limits to compare"
    )
    parser.add_argument("--image", type=Path, help="MicroPython's UF2 for a Pico (else downloaded)")
    options = parser.parse_args(argv)
    return report(measure(options.games, options.max_nodes, options.image))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
