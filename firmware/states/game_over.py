"""The result of the knob's game, and behind a turn: again, the replay, a puzzle and the score."""

from firmware.display import icons, payoff, scenes
from firmware.display.canvas import Canvas
from firmware.hardware import tunes
from firmware.states.state import State

_ENTRIES = (None, "again", "replay", "puzzle", "score")
_ICONS = {"again": icons.AGAIN, "replay": icons.REWIND, "puzzle": icons.PUZZLE}
# So that a double press does not skip the result.
_DEAF_MS = 1000


class Screen(State):
    has_long_press = True

    def enter(self, reason: str) -> None:
        ui, game = self.ui, self.game
        self._grid, self._has_turned = game.grid(), False
        self.red_starts = game.colour == "red"
        ui.buzzer.hush()
        while ui.games.work():  # now, while nothing moves or sounds
            pass
        progress = ui.games.progress()
        self._streak = progress.streak if game.computer else 0
        self._is_first = progress.first_win == game.number
        self._person_won = game.winner not in (0, game.computer)
        winner = game.winner and game.colour_of(game.winner)
        yellow, red = game.score[0] + (winner == "yellow"), game.score[1] + (winner == "red")
        self._score = yellow, red
        self.facts = {"yellow": yellow, "red": red, "streak": self._streak, "first": self._is_first}
        if self._person_won:
            ui.buzzer.play(tunes.FANFARE if self._is_first else tunes.VICTORY)
        else:
            ui.buzzer.play(tunes.LOSS if winner else tunes.DRAW)

    def ready(self) -> bool:
        return self.age_ms >= _DEAF_MS

    def turn(self, step: int) -> None:
        if self.ready():
            entry = _ENTRIES[(_ENTRIES.index(self.entry) + step) % len(_ENTRIES)]
            self.entry, self._has_turned = entry, True
            self.red_starts = not entry and self.game.colour == "red"
            self.ui.log.info(f"game over: {entry or 'the result'}")

    def press(self) -> None:
        ui, game = self.ui, self.game
        if self.entry == "again":  # each keeps their colour, and the other side starts
            computer, colour = 3 - game.computer, game.colour_of(2)
            game = ui.games.offer(game.cols, game.rows, game.level, computer, colour)
            game.score = self._score
            ui.leave("start", game)
        elif self.entry == "replay":
            self.hold()
        else:
            ui.leave("puzzle" if self.entry == "puzzle" else "back")

    def hold(self) -> None:
        self.ui.leave("replay", self.game)

    def draw(self, canvas: Canvas) -> None:
        game, canvas.has_grid = self.game, True
        if self.entry in _ICONS:
            icons.draw(canvas, _ICONS[self.entry])
        elif self.entry:
            payoff.score(canvas, self._score, game.computer and game.dots, self._streak)
        else:
            scenes.result(canvas, self._grid, self.age_ms)
            if self._person_won and not self._has_turned:
                payoff.celebration(canvas, game.winner, self._is_first, self.age_ms)
