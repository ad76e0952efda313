"""The result of the knob's game, and behind a turn: again, the replay, a puzzle and the score."""

from micropython import const

from firmware.display import icons, payoff, scenes
from firmware.display.canvas import Canvas
from firmware.hardware import buzzer
from firmware.states.state import State

_ENTRIES = (None, "again", "replay", "puzzle", "score")
_ICONS = {"again": icons.AGAIN, "replay": icons.REWIND, "puzzle": icons.PUZZLE}
# So that a double press does not skip the result.
_DEAF_MS = const(1000)


class Screen(State):
    has_long_press = True

    def enter(self, reason: str) -> None:
        parts, game = self.parts, self.game
        self._grid, self._has_turned = game.grid(), False
        self.swaps_inks = game.colour == "red"
        parts.buzzer.hush()
        progress = parts.store.progress()
        self._streak = progress.streak if game.computer else 0
        self._is_first = progress.first_win == game.number
        self._person_won = game.winner not in (0, game.computer)
        winner = game.winner and game.colour_of(game.winner)
        yellow, red = game.score
        if winner == "yellow":
            yellow += 1
        elif winner == "red":
            red += 1
        self._score = yellow, red
        self.facts = {"yellow": yellow, "red": red, "streak": self._streak, "first": self._is_first}
        if self._person_won:
            parts.buzzer.play(buzzer.FANFARE if self._is_first else buzzer.VICTORY)
        else:
            parts.buzzer.play(buzzer.LOSS if winner else buzzer.DRAW)

    def ready(self) -> bool:
        return self.age_ms >= _DEAF_MS

    def turn(self, step: int) -> None:
        if self.ready():
            entry = _ENTRIES[(_ENTRIES.index(self.entry) + step) % len(_ENTRIES)]
            self.entry, self._has_turned = entry, True
            self.swaps_inks = not entry and self.game.colour == "red"
            self.say(f"game over: {entry or 'the result'}")

    def press(self) -> None:
        parts, game = self.parts, self.game
        if self.entry == "again":  # each keeps their colour, and the other side starts
            computer, colour = 3 - game.computer, game.colour_of(2)
            game = parts.games.offer(game.cols, game.rows, game.level, computer, colour)
            game.score = self._score
            self.leave("start", game)
        elif self.entry == "replay":
            self.hold()
        else:
            self.leave("puzzle" if self.entry == "puzzle" else "back")

    def hold(self) -> None:
        self.leave("replay", self.game)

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
