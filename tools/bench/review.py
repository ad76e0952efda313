"""How many of the mistakes in ordinary games the board's review marks."""

import argparse
from collections import Counter
from collections.abc import Iterator
from typing import Any

from host_sim.runtime import load_pure
from tools.bench.report import Figure
from tools.book.referee import Referee
from tools.native.engines import native_engine, run
from tools.native.games import mixed_games

_REVIEW = load_pure("firmware.coach.review")
_RESULTS = {"win": 1, "draw": 0}


def reviewed(engine: Any, moves: bytes) -> Any:
    review = _REVIEW.Review(moves, 7, 6, _REVIEW.BOARD_NODES)
    while not review.done:
        if question := review.ask():
            engine.start_solve(question[0], 7, 6, question[1], True)
            run(engine)
            review.answer(engine.outcome, engine.column, engine.source)
    return review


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
        else:
            tally["false"] += kept is None or kept < -truth[move] or better == moves[move - 1]
    tally["mistakes"] = len(mistakes)
    tally["false"] += review.deciding_move() not in (None, *mistakes[-1:])
    return tally


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    engine, referee, tally = native_engine(), Referee(), Counter[str]()
    for moves in mixed_games(engine, 100 if options.quick else 1000, 4):
        tally += judge(reviewed(engine, moves), referee)
    share = tally["marked"] / tally["mistakes"]
    marked = f"{tally['marked']:,} of {tally['mistakes']:,}, {share:.2%}"
    yield Figure("mistakes marked", marked, "at least 98%", share >= 0.98)
    yield Figure("false marks", str(tally["false"]), "none", not tally["false"])
