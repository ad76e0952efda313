"""Looks two moves ahead: it wins if it can, and otherwise gives no win away."""

import random


def play(position):
    safe = []
    for column in position.playable:
        then = position.after(column)
        if then.winner:
            return column
        if not any(then.after(answer).winner for answer in then.playable):
            safe.append(column)
    return random.choice(safe or position.playable)
