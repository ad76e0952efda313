"""Finds the moves where the person gave up a better result, as far as that can be proven."""

from firmware.coach.questions import BACKGROUND, Coach, Question

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.game.record import Game

_MAX_NODES = 20_000  # for each position


class Review:
    def __init__(self, coach: Coach, owner: object, game: "Game") -> None:
        self._coach = coach
        self._owner = owner
        self._game = game
        self._question: Question | None = None
        # For the position after each number of moves: its proven outcome for the side to move.
        self._outcomes: list[int | None] = []
        self._best: list[int] = []

    def work(self) -> None:
        """Take the search's answer, and ask about the next position."""
        game, question = self._game, self._question
        if question:
            if not question.is_answered():
                return
            self._question = None
            self._outcomes.append(question.outcome)
            self._best.append(question.column)
        count = len(self._outcomes)
        if not game.computer or count > len(game.moves):
            return
        if count == len(game.moves) and game.grid().over:
            self._outcomes.append(-1 if game.winner else 0)
        else:
            moves = game.moves[:count]
            self._question = self._coach.ask(
                self._owner,
                BACKGROUND,
                moves,
                lambda engine: engine.start_solve(moves, game.cols, game.rows, _MAX_NODES, True),
            )

    def has_judged(self, move: int) -> bool:
        """`move` counts from 1."""
        return not self._game.computer or move < len(self._outcomes)

    def gave_up(self, move: int) -> int | None:
        """The outcome (1 a win, 0 a draw) that the person had, and threw away with this move."""
        game, outcomes = self._game, self._outcomes
        if not 0 < move < len(outcomes) or game.computer == 2 - move % 2:
            return None
        had, left = outcomes[move - 1], outcomes[move]
        earlier = outcomes[move - 2] if move > 1 else None
        if had is None and earlier is not None:
            had = -earlier  # at least: the computer's move cannot have improved its own lot
        return had if had is not None and left is not None and -left < had else None

    def better_column(self, move: int) -> int | None:
        return None if self._outcomes[move - 1] is None else self._best[move - 1]
