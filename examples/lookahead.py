"""Looks three moves ahead, so it also finds two threats at once. It prefers the middle."""

import random

DEPTH = 3
WIN = 100


def play(position):
    middle = (position.cols - 1) / 2

    def merit(column):
        return value(position.after(column), DEPTH - 1) - abs(column - middle) + 2 * random.random()

    return max(position.playable, key=merit)


def value(position, depth):
    """What the position is worth to the player who has just moved. A sooner win is worth more."""
    if position.winner:
        return WIN * (depth + 1)
    if position.over or depth == 0:
        return 0
    return -max(value(position.after(answer), depth - 1) for answer in position.playable)
