"""The result of the knob's game, and behind a turn: again, the replay, a puzzle and the score."""

from micropython import const

from firmware.display import payoff, scenes
from firmware.display.canvas import DIM, FULL, GREEN, SIZE, WHITE, Canvas
from firmware.game.record import PANEL_ROWS
from firmware.hardware import buzzer
from firmware.states.state import State

_ENTRIES = (None, "again", "replay", "puzzle", "score")
# So that a double press does not skip the result.
_DEAF_MS = const(1000)
_BEAT_MS = const(150)  # in step with the blinking line
_TREND_MS = const(1800)
_PUZZLE_ICON_MS = const(1200)  # it takes turns with the number that are solved


class Screen(State):
    has_long_press = True
    _icons: "dict[str, int] | None" = None

    def enter(self, reason: str) -> None:
        parts, game = self.parts, self.game
        self._grid, self._turned_at = game.grid(), 0
        self.swaps_inks = game.colour == "red"
        parts.buzzer.hush()
        progress = parts.store.progress()
        self._streak = progress.streak if game.computer else 0
        self._is_first = progress.first_win == game.number
        self._person_won = game.winner not in (0, game.computer)
        self._has_top_row = parts.settings.values["panel_height"] > PANEL_ROWS
        self._solved = progress.solved_count()
        # By how much `auto` has become stronger.
        self._trend = 0 if game.strength is None else progress.record(None)[0] - game.strength
        self._set_score(progress.match)
        if self._person_won:
            parts.buzzer.play(buzzer.FANFARE if self._is_first else buzzer.VICTORY)
        else:
            parts.buzzer.play(buzzer.LOSS if game.winner else buzzer.DRAW)

    def ready(self) -> bool:
        return self.age_ms >= _DEAF_MS

    def turn(self, step: int) -> None:
        if self.ready():
            entry = _ENTRIES[(_ENTRIES.index(self.entry) + step) % len(_ENTRIES)]
            self.entry, self._turned_at = entry, self.age_ms
            self.swaps_inks = not entry and self.game.colour == "red"
            self.say(f"game over: {entry or 'the result'}")

    def press(self) -> None:
        parts, game = self.parts, self.game
        if self.entry == "again":  # each keeps their colour, and the other side starts
            computer, colour = 3 - game.computer, game.colour_of(2)
            game = parts.games.offer(game.cols, game.rows, game.level, computer, colour)
            self.leave("start", game)
        elif self.entry == "replay":
            self.leave("replay", game)
        else:
            self.leave("puzzle" if self.entry == "puzzle" else "back")

    def hold(self) -> None:
        if self.entry != "score":
            return self.leave("replay", self.game)
        progress = self.parts.store.progress()
        progress.match = None
        self.parts.store.save_progress(progress)
        self._set_score(None)
        self.say("game over: a new match")

    def tick(self, ms: int) -> None:
        # Not sooner: this module is loaded while the play screen still takes its share of the heap.
        if not self._icons and self.age_ms >= _DEAF_MS // 2:
            from firmware.display import icons

            self._draw_icon = icons.draw
            self._icons = {"again": icons.AGAIN, "replay": icons.REWIND, "puzzle": icons.PUZZLE}

    def draw(self, canvas: Canvas) -> None:
        game, entry, ms = self.game, self.entry, self.age_ms - self._turned_at
        if not entry:
            return self._draw_result(canvas, ms)
        if entry == "score":
            return payoff.score(canvas, self._score, game.computer and game.dots, self._streak)
        canvas.has_grid = True
        if entry == "puzzle" and not scenes.blink(ms, _PUZZLE_ICON_MS):
            payoff.solved(canvas, self._solved)
        elif self._icons:
            self._draw_icon(canvas, self._icons[entry])
        if self._has_top_row:  # a dot for each entry
            for at in range(1, len(_ENTRIES)):
                canvas.dot(2 * at - 2, 0, WHITE, FULL if _ENTRIES[at] == entry else DIM)

    def _draw_result(self, canvas: Canvas, ms: int) -> None:
        """Above the position come the cheers, then the trend of `auto`, then the way on."""
        scenes.result(canvas, self._grid, self.age_ms)
        if self._turned_at:
            return
        cheers_ms = payoff.CELEBRATION_MS * (1 + self._is_first) if self._person_won else 0
        if ms < cheers_ms:
            payoff.celebration(canvas, self.game.winner, self._is_first, ms)
        elif not self._has_top_row:  # a cue would cover discs
            return
        elif self._trend and ms < cheers_ms + _TREND_MS:
            _trend(canvas, self._trend > 0, (ms - cheers_ms) // _BEAT_MS)
        elif self.ready():
            _turn_cue(canvas, ms // _BEAT_MS)

    def _set_score(self, match: list | None) -> None:
        self._score = yellow, red = match[4:] if match else [0, 0]
        self.facts = {
            "yellow": yellow,
            "red": red,
            "streak": self._streak,
            "first": self._is_first,
            "solved": self._solved,
            "trend": self._trend,
        }


def _trend(canvas: Canvas, is_up: bool, beat: int) -> None:
    """An arrowhead above the board, and a bar that fills or drains in the right-hand column."""
    ink, tip = (GREEN, 0) if is_up else (WHITE, 1)
    canvas.rect(3, tip, 2, 1, ink)
    canvas.dot(2, 1 - tip, ink)
    canvas.dot(5, 1 - tip, ink)
    height = 1 + beat // 2 % 6 if is_up else 6 - beat // 2 % 6
    canvas.rect(SIZE - 1, SIZE - height, 1, height, ink)


def _turn_cue(canvas: Canvas, beat: int) -> None:
    """An arrow that nudges to the right, in the green of the rematch that lies there."""
    tip = min(4 + beat % SIZE, SIZE - 1)
    canvas.rect(tip - 4, 1, 5, 1, GREEN)
    canvas.dot(tip - 1, 0, GREEN)
