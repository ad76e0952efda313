"""Looks one move ahead: it wins if it can, and otherwise plays anywhere."""

import random


def play(position):
    for column in position.playable:
        if position.after(column).winner:
            return column
    return random.choice(position.playable)
