"""Analyse a position, review a game, or pit a function against a level: see docs/analysis.md."""

from connect4.analysis.engine import reply
from connect4.analysis.matches import match
from connect4.analysis.position import Position
from connect4.analysis.proofs import analyse, review

__all__ = ("Position", "analyse", "match", "reply", "review")
