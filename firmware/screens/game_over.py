"""The result of the knob's game, and behind a turn: what to do next, and the score."""

from micropython import const

from firmware.display import icons, lettering, payoff, scenes
from firmware.display.canvas import DIM, FULL, GREEN, OFF, RED, SIZE, WHITE, YELLOW, Canvas
from firmware.game.record import PANEL_ROWS
from firmware.game.rules import Grid
from firmware.hardware import buzzer
from firmware.screens import captions
from firmware.screens.screen import Screen

_OFFERS = {
    "again": "Play again",
    "replay": "Replay this game",
    "retry": "Try that again",
    "puzzle": "Try a puzzle",
}
_ICONS = {"again": icons.AGAIN, "replay": icons.REWIND, "retry": icons.RETRY}
# So that a double press does not skip the result.
_DEAF_MS = const(1000)
_BEAT_MS = const(150)  # in step with the blinking line
_ICON_MS = const(1200)  # before an entry's icon gives way to its number
_ROUND_MS = const(3600)  # and then the icon is back
_CUP = b"\x7f\x7f\x3e\x1c\x08\x3e"  # each row's bits


class GameOver(Screen):
    NAME = "game_over"

    has_long_press = True

    def enter(self, reason: str) -> None:
        parts, game = self.parts, self.game
        self._grid, self._turned_at = game.grid(), 0
        self.swaps_inks = game.colour == "red"
        parts.buzzer.hush()
        progress = parts.store.progress()
        # Someone else may have come to the knob since this game began.
        player = game.computer and progress.seated(game, 3 - game.computer) or progress.player()
        self._streak = player.streak if game.computer and game.rules.is_solved() else 0
        self._is_first = progress.first_win == game.number
        self._person_won = game.winner not in (0, game.computer)
        self._has_top_row = self.values["panel_height"] > PANEL_ROWS
        self._solved = player.solved_count()
        person_lost = game.winner and game.computer != 3 - game.winner
        retry = ("retry",) if person_lost and game.rules.is_solved() else ()
        puzzle = ("puzzle",) if Grid.is_solved() else ()
        self._entries = (None, "again", "replay") + retry + puzzle + ("score",)
        # By how much `auto` has become stronger.
        self._trend = 0 if game.strength is None else player.record[0] - game.strength
        self._set_score(progress.match)
        if self._person_won:
            parts.buzzer.play(buzzer.FANFARE if self._is_first else buzzer.VICTORY)
        else:
            parts.buzzer.play(buzzer.LOSS if game.winner else buzzer.DRAW)

    def ready(self) -> bool:
        return self.age_ms >= _DEAF_MS

    def turn(self, step: int) -> None:
        if self.ready():
            entries = self._entries
            entry = entries[(entries.index(self.entry) + step) % len(entries)]
            self.entry, self._turned_at = entry, self.age_ms
            self.label = entry and _OFFERS.get(entry, entry)
            if entry == "again" and self._trend:
                self.label = "play again: " + ("harder" if self._trend > 0 else "easier")
            self.swaps_inks = not entry and self.game.colour == "red"
            self.say(f"game over: {entry or 'the result'}")

    def press(self) -> None:
        if self.entry == "again":
            self.leave("start", self.parts.games.offer_again(self.game))
        elif self.entry in ("replay", "retry"):
            self.leave(self.entry, self.game)
        else:
            self.leave("puzzle" if self.entry == "puzzle" else "back")

    def hold(self) -> None:
        if self.entry != "score":
            return self.leave("replay", self.game)
        progress = self.parts.store.progress()
        progress.match = None
        self.parts.store.save_progress()
        self._set_score(None)
        self.say("game over: a new match")

    def caption(self) -> str:
        entry, game, trend = self.entry, self.game, ""
        if self._trend:
            word = "stronger" if self._trend > 0 else "weaker"
            trend = f" The computer is now {word}: {(game.strength or 0) + self._trend} of 100."
        if not entry:
            said = captions.standing(game, self.values)
            return f"{said}.{trend} Turn right to play again, or press for the menu."
        if entry == "score":
            return f"{self._score_in_words()}. Press for the menu, or hold for 0:0."
        more = {"again": trend, "puzzle": f" {self._solved} solved so far."}.get(entry, "")
        return f"{_OFFERS[entry]}?{more} Press to choose it, or turn on."

    def draw(self, canvas: Canvas) -> None:
        entry, ms = self.entry, self.age_ms - self._turned_at
        if not entry:
            return self._draw_result(canvas, ms)
        if entry == "score":
            return self._draw_score(canvas)
        ms %= _ROUND_MS
        if entry != "puzzle":
            canvas.has_grid = True
            icons.draw(canvas, _ICONS[entry])
        elif ms < _ICON_MS:
            scenes.border(canvas, 7, 6)
            scenes.puzzle(canvas, ms)
        else:
            payoff.solved(canvas, self._solved, ms - _ICON_MS)
        if self._has_top_row:  # a dot for each entry
            for at, each in enumerate(self._entries[1:]):
                canvas.dot(1 + at, 0, WHITE, FULL if each == entry else DIM)

    def _draw_result(self, canvas: Canvas, ms: int) -> None:
        """Above the position come the cheers, and then the way on."""
        scenes.result(canvas, self._grid, self.age_ms)
        if self._turned_at:
            return
        if self._person_won and ms < payoff.CELEBRATION_MS * (1 + self._is_first):
            if ms >= payoff.CELEBRATION_MS:
                canvas.rect(0, 0, SIZE, SIZE, OFF, 0)
                for at in range(6 * 7):
                    if _CUP[at // 7] >> at % 7 & 1:
                        canvas.dot(at % 7, 2 + at // 7, self.game.winner)
            payoff.celebration(canvas, self._is_first, ms)
        elif self.ready() and not lettering.cue(canvas, "turn to play again", ms):
            # An arrow nudges to the right, in the green of the rematch that lies there.
            tip = min(4 + ms // _BEAT_MS % SIZE, SIZE - 1)
            for x in range(tip - 4, tip + 1):
                canvas.dot_behind(x, 1 if self._has_top_row else 3, GREEN)
            for y in (0,) if self._has_top_row else (2, 4):
                canvas.dot_behind(tip - 1, y, GREEN)

    def _draw_score(self, canvas: Canvas) -> None:
        """Each side's wins, with a dot above for every ten. The streak on top, the level below."""
        for left, ink in ((0, YELLOW), (5, RED)):
            wins = self._score[ink - 1]
            payoff.digit(canvas, wins % 10, left, ink)
            canvas.rect(left, 1, min(3, wins // 10), 1, ink)
        canvas.rect(3, 4, 2, 1, WHITE)
        canvas.rect(0, 0, self._streak, 1, WHITE)
        canvas.rect(0, SIZE - 1, self.game.computer and self.game.dots, 1, GREEN)

    def _score_in_words(self) -> str:
        game, (yellow, red) = self.game, self._score
        said = f"Score: yellow {yellow}, {captions.colour('red', self.values)} {red}"
        if not game.level:
            return said
        strength = "" if game.strength is None else f" at {game.strength} of 100"
        return f"{said}. Level {game.level}{strength}; wins in a row: {self._streak}"

    def _set_score(self, match: list | None) -> None:
        self._score = yellow, red = match[4:6] if match else [0, 0]
        self.facts = {
            "yellow": yellow,
            "red": red,
            "streak": self._streak,
            "first": self._is_first,
            "solved": self._solved,
            "trend": self._trend,
        }
