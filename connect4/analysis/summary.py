"""What many reviews say of each player."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from connect4.notation.games import Game


@dataclass
class _Player:
    name: str
    games: int = 0
    score: float = 0
    judged: int = 0
    kept: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    shares: list[dict[str, Any]] = field(default_factory=list)


class Summary:
    """`add` each game, then take the `players`. Only `with_shares` does it grow with the games."""

    def __init__(self, with_shares: bool = False) -> None:
        self._with_shares = with_shares
        self._players: dict[str, _Player] = {}

    def add(self, game: Game, report: dict[str, Any] | None) -> None:
        """`report` has the `notes` and `leaders` of `solver.report`, or of the board's `review`.

        A game that the solver does not know has none, and counts in `games` and `score` alone.
        `Game.of_state` makes a game of the API's state.
        """
        for seat in (1, 2):
            name = game.name_of(seat)
            key = _folded(name)
            player = self._players.setdefault(key, _Player(name))
            player.games += 1
            player.score += 0.5 if game.winner == 0 else game.winner == seat
            if not report:
                continue
            own = [move for move in range(seat, len(game.moves) + 1, 2) if move > game.given]
            leaders = [report["leaders"][move - 1 : move + 1] for move in own]
            judged = [pair for pair in leaders if None not in pair]
            kept = sum(before == after for before, after in judged)
            player.judged += len(judged)
            player.kept += kept
            player.faults.update(note["why"] for note in report["notes"] if note["move"] in own)
            if judged and self._with_shares:
                share = _share(kept, len(judged))
                player.shares.append(
                    {"place": game.place, "date": game.date or None, "kept": share}
                )

    def players(self) -> list[dict[str, Any]]:
        """The highest score first. Each has:

        - `player`, `games`, and `score`: 1 for a win and 0.5 for a draw.
        - `moves`: how many were judged. `kept`: the share of those that kept the result, or None.
        - `fault`: the commonest `why` of the notes, or None. `faults`: the count of each.
        - With `with_shares`, `shares`: each game's `place`, `date` and `kept`, as they were added.
        """
        ranked = sorted(self._players.values(), key=lambda player: -player.score)
        return [self._line(player) for player in ranked]

    def _line(self, player: _Player) -> dict[str, Any]:
        faults = dict(sorted(player.faults.items(), key=lambda each: (-each[1], each[0])))
        line = {
            "player": player.name,
            "games": player.games,
            "score": player.score,
            "moves": player.judged,
            "kept": _share(player.kept, player.judged) if player.judged else None,
            "fault": next(iter(faults), None),
            "faults": faults,
        }
        return {**line, "shares": player.shares} if self._with_shares else line


def _folded(name: str) -> str:
    """One player's name, however its case, spaces, accents and apostrophes were typed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def _share(part: int, whole: int) -> float:
    return round(part / whole, 4)
