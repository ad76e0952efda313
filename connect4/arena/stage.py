"""What a match needs of a board, on which a person plays or games are shown."""

from collections.abc import Callable, Sequence
from threading import Event
from typing import Protocol

from connect4.arena.entrants import Entrant
from connect4.arena.matches import Game
from connect4.notation.position import Position


class Stage(Protocol):
    """A call that waits raises `Stopped` once `stop` is set."""

    has_left: bool  # the person has closed the panel

    def run(self, games: Callable[[], object]) -> None:
        """Have the games played, while the board is there."""
        ...

    def follow(self, sides: Sequence[Entrant], game: Game, stop: Event) -> None:
        """A game has begun, or has had a move."""
        ...

    def ask(self, position: Position, stop: Event) -> int:
        """The person's column. Raises `Forfeit` if they have left the game."""
        ...

    def finish(self, sides: Sequence[Entrant], game: Game, stop: Event) -> None: ...
