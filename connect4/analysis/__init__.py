"""Analyse a position, review a game, or pit a function against a level: see docs/analysis.md."""

from connect4.analysis.proofs import analyse, review
from connect4.arena.matches import match
from connect4.engine.search import reply
from connect4.notation.position import Position

__all__ = ("Position", "analyse", "match", "reply", "review")
