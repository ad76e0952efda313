"""One of the `worst` of a player's grade in a match, in words. Columns count from 1 here."""

from typing import Any

_VERBS = {"win": "wins", "draw": "draws"}


def in_words(mistake: dict[str, Any]) -> tuple[str, str]:
    """What the player did, to follow its name; and what came of that."""
    where = f"after {mistake['position']}" if mistake["position"] else "on the empty board"
    times = f" ({mistake['times']} times)" if mistake["times"] > 1 else ""
    advice = f"That turned a {mistake['had']} into a {mistake['left']}."
    better, depth = mistake["better"], mistake["depth"]
    if depth and depth % 2 == 0:
        soon = "at once" if depth == 2 else f"in {depth - 1}"
        advice += f" The other side could then win {soon}."
    if better is not None:
        distance = f" in {mistake['plies']}" if mistake["plies"] else ""
        advice += f" Column {better + 1} {_VERBS[mistake['had']]}{distance}."
    return f"played column {mistake['played'] + 1} {where}{times}.", advice
