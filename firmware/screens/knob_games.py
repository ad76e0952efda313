"""The games as the board has them: the API's, and the knob's own.

The knob's new game is only offered at first. It is not saved, and replaces nothing, until a person
has dropped a disc in it. Meanwhile the id "knob" stands for it.
"""

from firmware.ai.negamax import STRONGEST
from firmware.game import Games, record
from firmware.game.record import CREATURES, KNOB, NOBODY, Game
from firmware.game.rules import Grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.storage.store import FlashStore


class KnobGames(Games):
    _store: "FlashStore"  # pyright: ignore[reportIncompatibleVariableOverride]
    _offered: Game | None = None

    def draft(self, values: "dict[str, Any]", rules: type[Grid], has_computer: bool) -> Game:
        """A game as the settings have it, for `offer_like`."""
        starter = values["starter"]
        red_starts = starter == "alternate" and self._store.progress().other_starts
        colour, cols = "red" if red_starts else "yellow", max(values["cols"], rules.LINE)
        game = Game(KNOB, ["", ""], colour, cols, values["rows"])
        game.rules = rules
        if has_computer:
            game.level = values["level"]
            game.computer = 1 if red_starts or starter == "computer" else 2
        return game

    def offer_like(self, game: Game, moves: bytes = b"") -> Game:
        seats = game.level, game.computer, game.colour
        return self.offer(game.cols, game.rows, *seats, moves, game.rules, game.creatures)

    def offer_again(self, game: Game) -> Game:
        """Each keeps their colour, and the other side starts."""
        seats = game.level, 3 - game.computer, game.colour_of(2)
        creatures = game.creatures[1], game.creatures[0]
        return self.offer(game.cols, game.rows, *seats, b"", game.rules, creatures)

    def offer(
        self,
        cols: int,
        rows: int,
        level: str | None = None,
        computer: int = 0,
        colour: str = "yellow",
        moves: bytes = b"",
        rules: type[Grid] = Grid,
        creatures: tuple[str | None, ...] = NOBODY,
    ) -> Game:
        """`colour` is player 1's. Against the computer, whoever is at the knob plays."""
        if level and level != record.BOT and level not in record.LEVELS:
            level = record.AUTO  # it was a host, or a later firmware has stored it
        if level in record.CLASSIC_ONLY and not rules.is_solved():
            level = STRONGEST
        computer = computer if level else 0
        game = Game(KNOB, ["", ""], colour, cols, rows)
        game.moves, game.given, game.rules = moves, len(moves), rules
        game.creatures = self._against_computer(computer) if computer else creatures
        game.names = [self._name(game, seat, computer) for seat in (1, 2)]
        seat = self._seat(game, level, computer)
        self._offered = game
        self._change(game, "created", **seat)
        return game

    def seat_host(self, game: Game, player: int) -> None:
        """Make it the knob's game. It is saved at once, so that the host finds it after a cut."""
        self.withdraw()
        colour = "red" if player == 1 else "yellow"
        self._change(game, "created", level=record.HOST, computer=player, colour=colour)
        self._retire_replaced()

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

    def work(self) -> bool:
        """Do one short piece of what a start or a game's end has put off. False if none is left."""
        return self._store.work() or self._retire_replaced()

    def _against_computer(self, computer: int) -> tuple[str | None, ...]:
        """The one player of a set needs no creature."""
        progress = self._store.progress()
        player = progress.player()
        if player.creature == CREATURES[0] and not (player.name or progress.is_shared()):
            return NOBODY
        return (None, player.creature) if computer == 1 else (player.creature, None)

    def _name(self, game: Game, seat: int, computer: int) -> str:
        if creature := game.creatures[seat - 1]:
            return self._store.progress().player(creature).title
        if seat == computer:
            return "Computer"
        return "Yellow" if game.colour_of(seat) == "yellow" else "Red"

    def _strength(self, game: Game, person: int) -> int:
        if game.id != KNOB:
            return super()._strength(game, person)
        return self._store.progress().player().record[0]

    def _lookup(self, id: str) -> Game | None:
        return self._offered if id == KNOB and self._offered else super()._lookup(id)

    def _is_to_be_saved(self, game: Game, change: str) -> bool:
        if game is not self._offered:
            return True
        by_computer = game.computer == game.last_mover
        return change == "moved" and not (by_computer and self.resumable())

    def _tell(self, game: Game, change: str) -> None:
        if game is self._offered and (game.slot or game.over):
            self._offered = None
        super()._tell(game, change)

    def _retire_replaced(self) -> bool:
        # The new game is saved first, so a power cut leaves both games rather than neither.
        games = self._store.knob_games
        if len(games) < 2:
            return False
        self._change(games[0], "ended", status=record.STOPPED)
        return True
