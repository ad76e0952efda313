"""What goes into the book."""

from pathlib import Path
from typing import NamedTuple

from tools.book import file
from tools.book.plan import Planner
from tools.book.positions import Report, Size, Solver


class Recipe(NamedTuple):
    depth: int  # every position of up to this many discs has its result
    free_discs: int  # with up to this many, `perfect` plays every best move
    budget_nodes: int  # a position of its own games that takes more gets a reply
    table_bits: int = 24  # the solver's table; this changes only the time


# 500 ms on the Pico are about 21,000 nodes, and the smaller boards may take a second.
RECIPES = {
    Size(4, 4): Recipe(4, 3, 32_000),
    Size(4, 5): Recipe(4, 3, 32_000),
    Size(4, 6): Recipe(4, 3, 32_000),
    Size(5, 4): Recipe(4, 3, 32_000),
    Size(5, 5): Recipe(6, 3, 32_000),
    Size(5, 6): Recipe(6, 3, 32_000),
    Size(6, 4): Recipe(6, 3, 32_000),
    Size(6, 5): Recipe(7, 1, 32_000),
    Size(6, 6): Recipe(7, 1, 32_000),
    Size(7, 4): Recipe(6, 1, 32_000),
    Size(7, 5): Recipe(7, 1, 32_000),
    Size(7, 6): Recipe(10, 2, 18_000, 29),
}


class TooLarge(Exception):
    pass


def add_size(contents: file.Contents, solver: Solver, recipe: Recipe, report: Report) -> None:
    contents.depths[solver.size] = recipe.depth
    contents.results |= solver.results(recipe.depth, report)
    Planner(solver, contents, recipe.budget_nodes).run(recipe.free_discs, report)


def book(notes: Path, report: Report) -> bytes:
    contents = file.Contents()
    for size, recipe in RECIPES.items():
        solver = Solver(size, recipe.table_bits, notes)
        add_size(contents, solver, recipe, report)
        solver.close()
    made = file.encode(contents, file.result_pages(contents))
    if len(made) > file.MOST_BYTES:
        raise TooLarge(f"The book would take {len(made):,} bytes; {file.MOST_BYTES:,} are allowed.")
    return made
