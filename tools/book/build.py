"""What goes into the book."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tools.book import file, popular
from tools.book.file import Reply
from tools.book.plan import Planner
from tools.book.positions import FULL_SIZE, Report, Size, Solver


class Recipe(NamedTuple):
    depth: int  # every position of up to this many discs has its result
    free_discs: tuple[int, int]  # up to here `perfect` plays every best move, as yellow and as red
    budget_nodes: int  # a position of its own games that takes more gets a reply
    table_bits: int = 24  # the solver's table; this changes only the time


# The full size comes last. Its budget keeps a reply under 500 ms; the others may take a second.
RECIPES = {
    Size(4, 4): Recipe(4, (2, 3), 32_000),
    Size(4, 5): Recipe(4, (2, 3), 32_000),
    Size(4, 6): Recipe(4, (2, 3), 32_000),
    Size(5, 4): Recipe(4, (2, 3), 32_000),
    Size(5, 5): Recipe(6, (2, 3), 32_000),
    Size(5, 6): Recipe(6, (2, 3), 32_000),
    Size(6, 4): Recipe(6, (2, 3), 32_000),
    Size(6, 5): Recipe(7, (0, 1), 32_000),
    Size(6, 6): Recipe(7, (0, 1), 32_000),
    Size(7, 4): Recipe(6, (0, 1), 32_000),
    Size(7, 5): Recipe(7, (0, 1), 32_000),
    Size(7, 6): Recipe(10, (4, 1), 18_000, 29),
}


class TooLarge(Exception):
    pass


def add_size(contents: file.Contents, solver: Solver, recipe: Recipe, report: Report) -> None:
    contents.depths[solver.size] = recipe.depth
    contents.results |= solver.results(recipe.depth, report)
    Planner(solver, contents, recipe.budget_nodes).run(recipe.free_discs, report)


def add_popular(
    contents: file.Contents, replies: Iterator[tuple[bytes, Reply]], pages: int
) -> None:
    """As many of them, a hundred at a time, as keep all the replies within so many pages."""
    while more := dict(islice(replies, 100)):
        if len(file.reply_pages(contents.replies | more)) > pages:
            return
        contents.replies |= more


def write_book(path: Path, notes: Path, report: Report) -> None:
    contents = file.Contents()
    for size, recipe in RECIPES.items():
        with closing(Solver(size, recipe.table_bits, notes)) as solver:
            add_size(contents, solver, recipe, report)
            if size == FULL_SIZE:
                _finish(path, contents, solver, report)


def _finish(path: Path, contents: file.Contents, solver: Solver, report: Report) -> None:
    results = file.result_pages(contents)
    size = path.write_bytes(file.encode(contents, results))
    if size > file.MOST_BYTES:
        raise TooLarge(f"The book would take {size:,} bytes, and {file.MOST_BYTES:,} are allowed.")
    report("Playing games, to find the hard positions that come up most.")
    met = sum((popular.met_in_games(path, seed) for seed in popular.SEEDS), Counter())
    hard = popular.hard_ones(path, popular.ranked(met))
    replies = ((position.key, popular.reply(solver, position, guess)) for position, guess in hard)
    add_popular(contents, replies, file.MOST_BYTES // file.PAGE_BYTES - 1 - len(results))
    path.write_bytes(file.encode(contents, results))
