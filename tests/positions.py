"""Positions to test with, and what the plain rules say about them."""

import random
from functools import cache

from connect4.engine.search import finish
from tools.native.engines import UNLIMITED
from tools.native.games import Grid, completing, open_columns

SIZES = [(cols, rows) for cols in range(4, 8) for rows in range(4, 7)]


def game(digits):
    return bytes(int(digit) - 1 for digit in digits)


def _is_safe(grid, col):
    grid = grid.after(col)
    return not grid.winner and not completing(grid, grid.turn)


def safe_columns(grid):
    """Those that neither win nor allow a win on the spot."""
    return [col for col in open_columns(grid) if _is_safe(grid, col)]


@cache
def quiet_position(seed, discs, cols=7, rows=6):
    """A random game of that length in which nobody could win on the spot, or has to lose so."""
    chance = random.Random(seed)
    while True:
        grid = Grid(cols, rows)
        while True:
            columns = chance.sample(open_columns(grid), len(open_columns(grid)))
            safe = next((col for col in columns if _is_safe(grid, col)), None)
            if safe is None:
                break
            if len(grid.moves) == discs:
                return grid
            grid = grid.after(safe)


def true_score(grid):
    """Minimax on the plain rules: 0 for a draw, else 1 + the cells left at the end, signed."""
    known = {}

    def score(grid):
        key = bytes(grid.cells)
        if key not in known:
            if grid.over:
                known[key] = -1 - grid.cells.count(0) if grid.winner else 0
            else:
                columns = (
                    completing(grid, grid.turn)
                    or completing(grid, 3 - grid.turn)
                    or open_columns(grid)
                )
                known[key] = max(-score(grid.after(col)) for col in columns)
        return known[key]

    return score(grid)


def move(engine, grid, level, seed=0):
    engine.start_move(grid.moves, grid.cols, grid.rows, level, seed)
    return finish(engine).column


def solve(engine, grid, max_nodes=UNLIMITED, use_book=False):
    engine.start_solve(grid.moves, grid.cols, grid.rows, max_nodes, use_book)
    return finish(engine).outcome


def analyse(engine, grid, max_nodes=UNLIMITED):
    engine.start_analysis(grid.moves, grid.cols, grid.rows, max_nodes)
    return finish(engine).columns


def hint(engine, grid, *max_nodes):
    engine.start_hint(grid.moves, grid.cols, grid.rows, *max_nodes)
    return finish(engine).column


def result(engine):
    return [engine.column, engine.source, engine.outcome, engine.nodes]
