"""Whether each level beats the one below it, and how long it thinks."""

import argparse
import random
from collections.abc import Iterator
from itertools import pairwise

from firmware.ai import LEVELS
from tools.bench.perfect import longest_reply
from tools.bench.report import Figure
from tools.native.engines import native_engine
from tools.native.games import Computer, match, win_or_block


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    engine, games = native_engine(), 20 if options.quick else 200
    players = {level: Computer(engine, level, 1) for level in LEVELS}
    share = match(win_or_block(random.Random(1)), players["beginner"], games)
    yield Figure("win-or-block against beginner", f"{share:.1%}", "at least 50%", share >= 0.5)
    for lower, upper in pairwise(LEVELS):
        share = match(players[upper], players[lower], games)
        yield Figure(f"{upper} against {lower}", f"{share:.1%}", "at least 70%", share >= 0.7)
    for level, player in players.items():
        yield longest_reply(level, player.replies, 500)
