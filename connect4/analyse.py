from connect4.analysis.engine import finish
from connect4.analysis.position import parse_moves

__all__ = ("finish", "parse_moves")
