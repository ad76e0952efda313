"""How strongly the level `auto` plays against one player, from game to game.

A player's record is (strength, run). The strength is from 0 to 100. The run, from -6 to 6, grows
with wins in a row and falls with losses, and sets the size of the step. docs/auto.md says why.
"""

from firmware.ai import LEVELS

NEWCOMER = (25, 0)

_STEPS = (3, 3, 4, 6, 9, 12, 15)  # for each length of run
_LEVEL_STRENGTHS = (30, 55, 70, 85, 100)


def after_game(record: tuple[int, int], result: int, helped: bool) -> tuple[int, int]:
    """`result` is 1, 0 or -1 for the player, and `helped` says that they had a hint or an undo."""
    if result == 0 or (result > 0 and helped):
        return record
    strength, run = record
    run = max(-6, min(run + result, 6)) if run * result >= 0 else 0
    return max(0, min(strength + result * _STEPS[abs(run)], 100)), run


def nearest_level(strength: int) -> str:
    gaps = [abs(strength - other) for other in _LEVEL_STRENGTHS]
    return LEVELS[gaps.index(min(gaps))]
