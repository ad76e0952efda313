"""What `Games` needs of a store, and the simplest one: it keeps history in memory only."""

from firmware.game.record import HISTORY_LENGTH, Game, count_result


class MemoryStore:
    def __init__(self) -> None:
        self.totals: dict[str, dict[str, int]] = {}
        self._past: list[Game] = []

    def load(self) -> list[Game]:
        """The active games, oldest first."""
        return []

    def save(self, game: Game, hurry: bool = False) -> None:
        """Keep a game that has changed. One that is over is numbered and joins the history.

        In a hurry, whatever is not needed to keep it safe may wait for `catch_up`.
        """
        if game.over:
            game.number = self._past[-1].number + 1 if self._past else 1
            self._past = self._past[1 - HISTORY_LENGTH :] + [game]
            count_result(self.totals, game)

    def catch_up(self) -> None:
        """Keep whatever `save` could not."""

    def numbers(self, id: str | None = None) -> list[int]:
        """The past games, oldest first; given an id, at least all that have it."""
        return [game.number for game in self._past if id is None or game.id == id]

    def past(self, number: int) -> Game | None:
        for game in self._past:
            if game.number == number:
                return game
        return None
