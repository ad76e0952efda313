"""A game at the knob. The picture follows the game's moves, whoever makes them."""

from micropython import const

from firmware.ai import LEVELS
from firmware.display import scenes
from firmware.display.canvas import FULL, GREEN, WHITE, Canvas
from firmware.hardware import tunes
from firmware.states.stage import Stage
from firmware.states.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.computer import Job
    from firmware.game.record import Game
    from firmware.states.machine import Machine

_DOTS_MS = const(1000)
_THINK_MS = const(300)  # at least, or the computer's turn could not be seen
_THINK_PULSE_MS = const(400)
_BLINK_MS = const(250)
_FADE_MS = const(10_000)
_FADED = const(20)
_VERDICTS: "dict[int | None, str]" = {1: "a proven win", 0: "a proven draw"}


class Screen(State):
    holds = True

    def __init__(
        self, ui: "Machine", game: "Game", shown: bytes | None = None, hint: bool = False
    ) -> None:
        """The moves after `shown` are seen to fall."""
        super().__init__(ui)
        self.game = game
        self.stage = Stage(game.cols, game.rows, game.moves if shown is None else shown)
        self._dots = LEVELS.index(game.level) + 1 if game.level and not game.moves else 0
        self._refused_at = -1
        self._reply: Job | None = None
        self._hint = ui.computer.ask_hint(game) if hint else None
        self._hint_shown = False

    def ready(self) -> bool:
        game, stage = self.game, self.stage
        return not (stage.moving or game.over or game.computers_turn or self._behind())

    def turn(self, step: int) -> None:
        self._dots = 0
        stage = self.stage
        if not self.ready() or not 0 <= stage.column + step < stage.grid.cols:
            return
        stage.column += step
        if stage.grid.has_room(stage.column):
            self._refused_at = -1
        self.ui.log.info(f"select: column {stage.column + 1}")

    def press(self) -> None:
        self._dots = 0
        column = self.stage.column
        if self.stage.grid.has_room(column):
            self.ui.games.play(self.game, column)
            self._follow()
        else:
            self._refused_at = self.age_ms
            self.ui.buzzer.play(tunes.REFUSAL)
            self.ui.log.info(f"refused: column {column + 1} is full")

    def hold(self) -> None:
        if not self.game.over:
            self.ui.leave("hold", self.game)

    def game_ended(self, game: "Game") -> None:
        if game is self.game:
            self.ui.leave("back")

    def tick(self, ms: int) -> None:
        stage = self.stage
        if stage.tick(ms):
            if stage.grid.over:
                self.ui.leave("over", self.game)
                return
            self.ui.buzzer.play(tunes.MOVE[2 - stage.grid.turn])
        if self.game.computers_turn:
            self._let_computer_move()
        elif self._hint and self._hint.done and not self._hint_shown:
            self._show_hint(self._hint)
        self._follow()

    def draw(self, canvas: Canvas) -> None:
        stage, grid, hint = self.stage, self.stage.grid, self._hint
        stage.draw(canvas, self._hover_level())
        if self._dots and self.age_ms < _DOTS_MS and not grid.moves:
            scenes.level_dots(canvas, grid, self._dots)
        if hint and self._hint_shown and scenes.blink(stage.age_ms, _BLINK_MS):
            ink = GREEN if hint.outcome == 1 else WHITE if hint.outcome == 0 else grid.turn
            scenes.cell(canvas, grid, grid.top_row(hint.column) - 1, hint.column, ink)

    def _behind(self) -> int:
        return len(self.game.moves) - len(self.stage.grid.moves)

    def _follow(self) -> None:
        game, behind = self.game, self._behind()
        if self.stage.moving or not behind:
            return
        if not 0 < behind <= 2:  # an undo at the REPL, or a program that outruns the animation
            self.stage = Stage(game.cols, game.rows, game.moves[:-1])
        if game.moves:
            self.stage.drop(game.moves[len(self.stage.grid.moves)])
        if self._hint and not self._reply:
            self.ui.computer.cancel()
        self._hint, self._refused_at = None, -1

    def _let_computer_move(self) -> None:
        game, stage, reply = self.game, self.stage, self._reply
        if reply is None:  # it starts to think while the person's disc is still falling
            self._reply = self.ui.computer.ask_move(game, game.level)
            return
        pause_ms = _THINK_MS if game.moves else _DOTS_MS
        if reply.done and not stage.moving and not self._behind() and stage.age_ms >= pause_ms:
            self._reply = None
            self.ui.log.info(f"computer: {game.level}, {reply.summary}")
            self.ui.games.play(game, reply.column)

    def _show_hint(self, hint: "Job") -> None:
        self._hint_shown = True
        self.stage.age_ms = 0
        if self.ui.held_ms < 0:  # a press acts where the button went down
            self.stage.column, self._refused_at = hint.column, -1
        verdict = _VERDICTS.get(hint.outcome, "nothing promised")
        self.ui.log.info(f"hint: column {hint.column + 1}, {verdict} ({hint.summary})")
        self.ui.games.note_hint(self.game)

    def _hover_level(self) -> int:
        if self.game.computers_turn or (self._hint and not self._hint_shown):
            return scenes.pulse(self.stage.age_ms, _THINK_PULSE_MS)
        if self._refused_at >= 0 and scenes.blink(self.age_ms - self._refused_at, _BLINK_MS):
            return 0
        demo_after_s = self.ui.settings.values["demo_after_s"]
        left_ms = demo_after_s * 1000 - self.ui.idle_ms
        if demo_after_s and left_ms < _FADE_MS:
            return _FADED + (FULL - _FADED) * max(0, left_ms) // _FADE_MS
        return FULL
