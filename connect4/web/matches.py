"""A match is a row of rematches. Each one's id carries the score, so nothing else need keep it."""

import hashlib
import re
from typing import Any

_ID_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # none that is easily taken for another
ID_LENGTH = 8
# After the letters come yellow's and red's wins before this game. Players keep their colours.
_SCORED_ID = re.compile(rf"[{_ID_LETTERS}]{{{ID_LENGTH}}}-([0-9]+)-([0-9]+)")


def id_from(data: bytes) -> str:
    return "".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in data[:ID_LENGTH])


def score(state: dict) -> dict[Any, int]:
    """The wins of each colour, with this game's, unless `medium` had to move for the winner."""
    found = _SCORED_ID.fullmatch(state["id"])
    yellow, red = map(int, found.groups()) if found else (0, 0)
    wins = {"yellow": yellow, "red": red}
    if state["winner"]:
        winner = state["players"][state["winner"] - 1]
        if not (winner["computer"] and state["stand_ins"]):
            wins[winner["colour"]] += 1
    return wins


def rematch_id(state: dict) -> str:
    """It follows from the game, so every client and every later server finds the same one."""
    digest = hashlib.sha256(f"{state['number']} {state['id']}".encode()).digest()
    wins = score(state)
    return f"{id_from(digest)}-{wins['yellow']}-{wins['red']}"
