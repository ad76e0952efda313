"""MicroPython's `random`, with `shuffle` and `sample`."""

from random import choice, getrandbits, randint, random, randrange, seed, uniform  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def shuffle(items: list) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = randrange(last + 1)
        items[last], items[other] = items[other], items[last]


def sample(population: "Iterable", k: int) -> list:
    items = list(population)
    if not 0 <= k <= len(items):
        raise ValueError(f"cannot take {k} of {len(items)}")
    shuffle(items)
    return items[:k]
