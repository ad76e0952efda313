"""The games as the board has them: the API's, and the knob's own.

The knob's new game is only offered at first. It is not saved, and replaces nothing, until a person
has dropped a disc in it. Meanwhile the id "knob" stands for it.
"""

from firmware.game import Games, record
from firmware.game.record import KNOB, Game

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.storage.store import FlashStore


class KnobGames(Games):
    _store: "FlashStore"  # pyright: ignore[reportIncompatibleVariableOverride]
    _offered: Game | None = None

    def offer(
        self,
        cols: int,
        rows: int,
        level: str | None = None,
        computer: int = 0,
        colour: str = "yellow",
        moves: bytes = b"",
    ) -> Game:
        """`colour` is player 1's, who starts. A level that only a later firmware has is `auto`."""
        if level and level != record.BOT and level not in record.LEVELS:
            level = record.AUTO
        computer = computer if level else 0
        colours = ("Yellow", "Red") if colour == "yellow" else ("Red", "Yellow")
        names = ["Computer" if computer == n + 1 else colours[n] for n in range(2)]
        game = Game(KNOB, names, colour, cols, rows)
        game.moves, game.given = moves, len(moves)
        seat = self._seat(game, level, computer)
        self._offered = game
        self._change(game, "created", **seat)
        return game

    def withdraw(self) -> None:
        """Forget the offered game."""
        game, self._offered = self._offered, None
        if game:
            self._tell(game, "withdrawn")

    def resumable(self) -> Game | None:
        """The knob's unfinished game."""
        games = self._store.knob_games
        return games[-1] if games else None

    def last_at_knob(self) -> Game | None:
        """Of the games that have ended."""
        return self._search(KNOB, self._store.past, self._store.read_past)

    def standing(self) -> tuple[int, int]:
        """The knob's strength, and 1 if it is red's or the computer's turn to start."""
        progress = self._store.progress()
        return progress.record(None)[0], progress.other_starts

    def work(self) -> bool:
        """Do one short piece of what a start or a game's end has put off. False if none is left."""
        return self._store.work() or self._retire_replaced()

    def _lookup(self, id: str) -> Game | None:
        return self._offered if id == KNOB and self._offered else super()._lookup(id)

    def _save(self, game: Game, change: str) -> None:
        if game is not self._offered:
            return super()._save(game, change)
        by_computer = game.computer == game.last_mover
        if change == "moved" and not (by_computer and self.resumable()):
            super()._save(game, change)
        if game.slot or game.over:
            self._offered = None

    def _tell(self, game: Game, change: str) -> None:
        super()._tell(game, change)
        try:
            self._retire_replaced()
        except MemoryError:
            pass  # `work` tries again

    def _retire_replaced(self) -> bool:
        # The new game is saved first, so a power cut leaves both games rather than neither.
        games = self._store.knob_games
        if len(games) < 2:
            return False
        self._change(games[0], "ended", status=record.STOPPED)
        return True
