"""A game at the knob. The picture follows the game's moves, whoever makes them."""

from micropython import const

from firmware.coach.questions import ADVICE, AT_THE_KNOB, Question
from firmware.display import lettering, scenes
from firmware.display.canvas import BLUE, FULL, GREEN, WHITE, Canvas
from firmware.game.record import BOT, STOPPED
from firmware.game.rules import number_of
from firmware.hardware import buzzer
from firmware.screens import captions
from firmware.screens.board_view import BoardView
from firmware.screens.screen import Screen

_DOTS_MS = const(1000)
_THINK_MS = const(300)  # at least, or the computer's turn could not be seen
_THINK_PULSE_MS = const(400)
_BLINK_MS = const(250)
_FADE_MS = const(10_000)
_FADED = const(20)
# By the outcome, from -1 up.
_VERDICTS = ("a proven loss", "a proven draw", "a proven win")
_VERDICT_INKS = (BLUE, WHITE, GREEN)


class Play(Screen):
    NAME = "play"

    has_long_press = True
    holds_knob_game = True

    def enter(self, reason: str) -> None:
        game = self.game
        moves, grid = game.moves, game.grid()
        # A move that was made elsewhere is seen to fall.
        self.view = BoardView(game.grid_at(len(moves) - 1) if reason == "remote move" else grid)
        self._dots = game.dots if game.level and not moves else 0
        self.swaps_inks = game.colour == "red"
        self._has_paused = self.parts.store.progress().has_paused
        self._refused_at = -1
        self._reply: Question | None = None
        self._hint: Question | None = None
        self._hinted, self._hint_ink = -1, 0  # as shown
        if reason == "hint":
            self._hint = self.parts.questions.ask(
                self, ADVICE, moves, lambda engine: engine.start_advice(grid)
            )

    def ready(self) -> bool:
        game, view = self.game, self.view
        return not (view.moving or game.over or game.computers_turn or self._behind())

    def turn(self, step: int) -> None:
        self._dots = 0
        view = self.view
        if not view.turn(step, self.ready()):
            return
        if view.move in view.grid.legal():
            self._refused_at = -1
        if view.move >= view.grid.cols:
            view.age_ms = 0  # its blink begins at once
        self.say("select: " + view.grid.phrase(view.move))

    def press(self) -> None:
        self._dots = 0
        move = self.view.move
        if move in self.view.grid.legal():
            self.parts.store.open()  # from here it takes less of the stack than from the save
            self.parts.games.play(self.game, move)
            self._follow()
        else:
            self._refused_at = self.age_ms
            self.refuse(f"column {move + 1} is full")

    def hold(self) -> None:
        if not self.game.over:
            self.parts.store.progress().has_paused = 1
            self.leave("hold", self.game)

    def tick(self, ms: int) -> None:
        game, view = self.game, self.view
        if view.tick(ms) and not view.grid.over:
            self.parts.buzzer.play(buzzer.MOVE[2 - view.grid.turn])
        if game.status == STOPPED:
            return self.leave("back")
        if view.grid.over and not view.moving:
            return self.leave("over", game)
        # An answer is good only for the position that was asked about.
        if self._hint and self._hint.moves != game.moves:
            self._hint, self._hinted, self.facts = None, -1, None
            self.parts.questions.cancel(self)
        if game.engines_turn:
            self._let_computer_move()
        elif self._hint and (self._hint.is_answered() or self._hint.has_guess):
            self._show_hint(self._hint)
        self._follow()
        if view.ahead and self.ready():
            self.turn(0)

    def caption(self) -> str:
        facts = self.facts
        hint = f" Hint: {self.view.grid.phrase(self._hinted)}, {facts['verdict']}." if facts else ""
        return f"{captions.standing(self.game, self.values)}.{hint}"

    def draw(self, canvas: Canvas) -> None:
        self.view.draw(canvas, self._hover_level())
        if self.age_ms < _DOTS_MS and not self.view.grid.moves:
            self._draw_dots(canvas)
        if not self.game.computers_turn:
            self._draw_help(canvas)

    def _draw_dots(self, canvas: Canvas) -> None:
        grid, cols = self.view.grid, self.game.cols
        first = max(0, cols - self._dots) // 2
        for dot in range(self._dots):
            scenes.cell(canvas, grid, 1 + dot // cols, first + dot % cols, GREEN)

    def _draw_help(self, canvas: Canvas) -> None:
        game, parts, view = self.game, self.parts, self.view
        if self._hinted >= 0 and not view.moving and scenes.blink(view.age_ms, _BLINK_MS):
            scenes.mark(canvas, view.grid, self._hinted, self._hint_ink)
        grid, idle_ms = view.grid, min(parts.hand.idle_ms, view.age_ms)
        if grid.TIP and len(grid.moves) > 1 and max(grid.moves) < grid.cols:
            lettering.cue(canvas, grid.TIP, idle_ms)
        elif not (self._has_paused or game.hints or game.undos):
            lettering.cue(canvas, "hold for help", idle_ms)

    def _behind(self) -> int:
        return len(self.game.moves) - len(self.view.grid.moves)

    def _follow(self) -> None:
        game, behind = self.game, self._behind()
        if self.view.moving or not behind:
            return
        if not 0 < behind <= 2:  # an undo at the REPL, or a program that outruns the animation
            self.view = BoardView(game.grid_at(len(game.moves) - 1))
        if game.moves:
            self.view.play(game.moves[len(self.view.grid.moves)])
        self._refused_at = -1

    def _let_computer_move(self) -> None:
        parts, game, view, reply = self.parts, self.game, self.view, self._reply
        is_still = not (view.moving or self._behind())
        if not is_still and game.level == BOT:  # it would stop the disc in the air
            return
        if not reply or reply.moves != game.moves:  # it thinks while the person's disc still falls
            self._reply = parts.questions.ask_move(
                self, AT_THE_KNOB, game.grid(), game.playing_level, game.slot
            )
        elif reply.done and is_still and view.age_ms >= (_THINK_MS if game.moves else _DOTS_MS):
            self._reply = None
            reply.is_answered()
            self.say(f"computer: {game.level}, {reply.summary}")
            parts.games.play(game, reply.column, None, reply.is_stand_in())

    def _show_hint(self, hint: Question) -> None:
        """The best guess, and each change of it until it is proven."""
        view, outcome, is_first = self.view, hint.outcome, self._hinted < 0
        ink = view.grid.turn if outcome is None else _VERDICT_INKS[outcome + 1]
        if hint.column == self._hinted and ink == self._hint_ink:
            return
        # A press acts where the button went down, and a person who has turned away stays there.
        if self.parts.hand.held_ms < 0 and (is_first or view.move == self._hinted):
            view.move, self._refused_at = hint.column, -1
        self._hinted, self._hint_ink, view.age_ms = hint.column, ink, 0
        verdict = "a guess" if outcome is None else _VERDICTS[outcome + 1]
        self.facts = {"hint": number_of(hint.column), "verdict": verdict}
        self.say(f"hint: {view.grid.phrase(hint.column)}, {verdict}")
        if is_first:
            self.parts.games.note_hint(self.game)

    def _hover_level(self) -> int:
        if self.game.computers_turn or (self._hint and self._hinted < 0):
            return scenes.pulse(self.view.age_ms, _THINK_PULSE_MS)
        if self._refused_at >= 0 and scenes.blink(self.age_ms - self._refused_at, _BLINK_MS):
            return 0
        demo_after_s = self.values["demo_after_s"]
        left_ms = demo_after_s * 1000 - self.parts.hand.idle_ms
        if demo_after_s and left_ms < _FADE_MS:
            return _FADED + (FULL - _FADED) * max(0, left_ms) // _FADE_MS
        return FULL
