"""Scores with their intervals, and the tables that show them."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

from connect4.arena.matches import Game

Record = Sequence[tuple[Game, int]]  # one player's games, each with the side that it had

_Z = NormalDist().inv_cdf(0.975)
_COUNTS = {"games": "played", "won": "wins", "drawn": "draws", "lost": "losses"}
_WIDTH = 5


def interval(score: float, games: int) -> tuple[float, float]:
    """Wilson's, at 95%. A draw varies less than the half win that it counts as, so it errs wide."""
    weight = _Z**2 / games
    middle = (score + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * score * (1 - score) + weight**2 / 4) / (1 + weight)
    return max(0.0, middle - reach), min(1.0, middle + reach)


def summary(record: Record) -> dict[str, Any]:
    results = [game.result(side) for game, side in record]
    forfeits = [game.result(side) for game, side in record if not game.end.over]
    score = (1 + sum(results) / len(results)) / 2
    return {
        "played": len(results),
        "wins": results.count(1),
        "draws": results.count(0),
        "losses": results.count(-1),
        "score": round(score, 4),
        "interval": [round(end, 4) for end in interval(score, len(results))],
        "forfeited": forfeits.count(-1),
        "won_by_forfeit": forfeits.count(1),
    }


def print_scores(heading: str, rows: Sequence[tuple[str, Record]], with_forfeits: bool) -> None:
    table = [[heading, *_COUNTS, "score", "95% interval"]]
    if with_forfeits:
        table[0] += ["forfeited", "won by forfeit"]
    for name, record in rows:
        found = summary(record)
        low, high = found["interval"]
        counts = [str(found[key]) for key in _COUNTS.values()]
        table.append([name, *counts, _score(record), f"{low:.0%} to {high:.0%}"])
        if with_forfeits:
            table[-1] += [str(found["forfeited"]), str(found["won_by_forfeit"])]
    _print_table(table)


def print_grid(names: Sequence[str], records: Sequence[Sequence[Record]]) -> None:
    """Each player's score against each other one. A column has the number of its player's row."""
    table = [["against", *(str(place + 1) for place in range(len(names)))]]
    for place, (name, row) in enumerate(zip(names, records, strict=True)):
        table.append([f"{place + 1} {name}", *(_score(each) if each else "-" for each in row)])
    _print_table(table)


def print_grades(rows: Sequence[tuple[str, dict[str, Any]]]) -> None:
    table = [["by the solver", "moves", "kept the result", "not yet lost", "kept of those"]]
    for name, grade in rows:
        known = grade["moves"] - grade["unknown"]
        table.append([name])
        for moves in (known, known - grade["lost"]):
            table[-1] += [str(moves), f"{1 - grade['mistakes'] / moves:.1%}" if moves else "-"]
    _print_table(table)
    for name, grade in rows:
        if unknown := grade["unknown"]:
            print(f"Left out for {name}: {unknown} unproven. --max-nodes searches further.")


def _score(record: Record) -> str:
    points = sum(1 + game.result(side) for game, side in record) / 2
    return f"{points / len(record):.0%}"


def _print_table(table: Sequence[Sequence[str]]) -> None:
    first, *widths = (max(_WIDTH, *map(len, column)) for column in zip(*table, strict=True))
    for name, *cells in table:
        print(name.ljust(first), *map(str.rjust, cells, widths), sep="  ")
