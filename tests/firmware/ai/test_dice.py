import subprocess
from collections import Counter

import pytest

from host_sim import paths
from host_sim.runtime import load_pure

Dice = load_pure("firmware.ai.dice").Dice


def throws(seed, count, limit=7):
    dice = Dice(seed)
    return [dice.below(limit) for _ in range(count)]


def chi_square(pairs):
    counts = Counter(pairs)
    mean = counts.total() / 49
    return sum((counts[a, b] - mean) ** 2 / mean for a in range(7) for b in range(7))


# With 48 degrees of freedom, fair dice pass 85 once in a thousand times.
def test_one_throw_says_nothing_of_the_next():
    stream = throws(1, 10_000)
    assert chi_square(zip(stream[::2], stream[1::2], strict=True)) < 85


@pytest.mark.parametrize("stride", [1, 1 << 15])
def test_neighbouring_seeds_are_unrelated(stride):
    firsts = [throws(seed * stride, 1)[0] for seed in range(10_000)]
    assert chi_square(zip(firsts[::2], firsts[1::2], strict=True)) < 85


def test_there_is_no_number_below_zero():
    with pytest.raises(ValueError, match="at least 1"):
        Dice(1).below(0)


def test_micropython_throws_the_same(micropython):
    seeds = [0, 1, -5, (1 << 30) - 1, 1 << 70]
    code = (
        "from firmware.ai.dice import Dice\n"
        f"print([[d.below(1000) for _ in range(20)] for d in map(Dice, {seeds})])"
    )
    said = subprocess.check_output([micropython, "-c", code], cwd=paths.ROOT, text=True)
    assert said.strip() == str([throws(seed, 20, 1000) for seed in seeds])
