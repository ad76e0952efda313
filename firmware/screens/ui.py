"""Feeds the knob and the passing time to the current screen, and draws it."""

import asyncio
import gc
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

from firmware.display import lettering, scenes
from firmware.display.canvas import Canvas
from firmware.game.record import KNOB
from firmware.hardware.knob import DOWN, RIGHT, UP
from firmware.screens.menu import Menu
from firmware.screens.screen import Screen
from firmware.system import heap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.game.record import Game
    from firmware.screens.screen import Parts

_FRAME_MS = const(18)
# A flash erase stalls the loop. No falling disc may skip a row because of it.
_MAX_STEP_MS = const(30)
_HOLD_BAR_MS = const(1000)
_HOLD_MS = const(2000)
# Detents closer than this belong to one spin.
_SPIN_GAP_MS = const(120)


class Ui:
    def __init__(self, parts: "Parts") -> None:
        self.screen = Screen(parts, "", None)
        self.frames = 0
        self.longest_gap_ms = 0
        self._parts = parts
        self._hand = parts.hand
        self._armed = False  # the release will be a press
        self._may_hold = self._may_tidy = False
        self.canvas = Canvas()
        self._last_ms = ticks_ms()
        self._entered = asyncio.Event()
        parts.games.listeners.append(self._on_game)

    def open(self) -> None:
        self.resume()
        self._parts.log.info("state: menu")
        self.screen = Menu(self._parts, "back", None)
        self._draw()
        gc.collect()  # so that the other modules fill the gaps, and leave one large one
        from firmware.screens import table  # only now, which brings the menu 70 ms sooner

        self._parts.screens, self._following = table.SCREENS, table.following

    def resume(self) -> None:
        """After Ctrl-C: what the knob did meanwhile does not count."""
        self._parts.knob.start()
        self.let_go()
        self._hand.idle_ms = 0
        self._last_ms = ticks_ms()

    def call_up(self, reason: str, game: "Game | None" = None) -> None:
        """Change the screen from outside, with the next frame. That counts as input."""
        self._hand.idle_ms = 0
        self.screen.leave(reason, game)
        self._entered.set()

    def describe(self) -> dict:
        screen = self.screen
        game = getattr(screen, "game", None)
        return {
            "screen": screen.NAME,
            "caption": screen.caption(),
            "entry": screen.entry,
            "facts": screen.facts,
            "game": game and game.summary(),
            "kept": self._parts.games.resumable() is not None,
        }

    def holds_game(self) -> bool:
        """Whether the screen is looking after the knob's game."""
        return self.screen.holds_knob_game

    def let_go(self) -> None:
        """The button counts as up, and what it had begun comes to nothing."""
        self._hand.held_ms = -1
        self._armed = self._may_hold = False

    def handle(self, event: int) -> None:
        """Act on one of the knob's events."""
        try:
            self._pass_time()
            self._act(event)
            self._arrive()
        except Exception as error:
            self._fail(error)

    def tidy(self) -> None:
        """Collect garbage if that is due, just after the next frame."""
        self._may_tidy = True

    def follow_knob(self) -> None:
        knob, is_released = self._parts.knob, False
        if not (event := knob.take()):
            return
        while event:
            is_released = is_released or event == UP
            self.handle(event)
            event = knob.take()
        try:
            self._draw()  # at once, rather than with the next frame
            if is_released:
                self._pass_time()  # for what the press has put off until it was shown
        except Exception as error:
            self._fail(error)
        if not is_released and heap.is_due():  # the button is down, or the next detent is far off
            gc.collect()

    async def run_knob(self) -> None:
        while True:
            self.follow_knob()
            await self._parts.knob.wait()

    async def run_frames(self) -> None:
        self._entered = asyncio.Event()
        due = last = ticks_ms()
        while True:
            try:
                self._pass_time()
                self._draw()
            except Exception as error:
                self._fail(error)
            now = ticks_ms()
            self.frames += 1
            self.longest_gap_ms = max(self.longest_gap_ms, ticks_diff(now, last))
            if self._may_tidy and heap.is_due():
                gc.collect()
            self._may_tidy = False
            if not self.screen.needs_frames:
                self._entered.clear()
                await self._entered.wait()
                due = now = ticks_ms()
            last, due = now, ticks_add(due, _FRAME_MS)
            if ticks_diff(due, now) < 0:
                due = now
            await asyncio.sleep_ms(ticks_diff(due, ticks_ms()))

    def _fail(self, error: Exception) -> None:
        """A screen that raises gives way to a cross. A game that it was showing then goes on.

        Each caller has its own `try`, since a move's save leaves the C stack no room for a wrapper.
        """
        if not isinstance(error, MemoryError):  # for which the next frame tries again
            failed = self.screen
            game = getattr(failed, "game", None) if failed.holds_knob_game else None
            self.screen = Screen(self._parts, "", None)
            self._parts.questions.cancel(failed)
            self._go("fault", game)
            self._draw()
        raise error

    def _act(self, event: int) -> None:
        screen, hand = self.screen, self._hand
        is_same_spin = hand.idle_ms < _SPIN_GAP_MS
        hand.idle_ms = 0
        if event == UP:
            armed = self._armed
            self.let_go()
            if armed:
                screen.press()
        elif screen.any_input_leaves:
            hand.is_spinning = event != DOWN
            screen.leave("wake")
        elif event == DOWN:
            self._armed, self._may_hold = screen.ready(), screen.has_long_press
            hand.held_ms, hand.is_spinning = 0, False
        elif not (hand.is_spinning and is_same_spin):
            hand.is_spinning = False
            screen.turn(1 if event == RIGHT else -1)

    def _arrive(self) -> None:
        if self.screen.way_out:
            self._go(*self.screen.way_out)

    def _go(self, reason: str, game: "Game | None") -> None:
        old, parts = self.screen, self._parts
        self._armed = self._may_hold = False
        self._entered.set()
        if not old.needs_frames:
            self._last_ms = ticks_ms()
        parts.questions.cancel(old)
        old.exit()
        kind = self._following(old, reason)
        origin = f" (from {old.NAME}: {reason})" if old.NAME else ""
        parts.log.info("state: " + kind.NAME + origin)
        self.screen = kind(parts, reason, game)
        if self.screen.silent:
            parts.buzzer.hush()

    def _pass_time(self) -> None:
        self._arrive()
        now, hand = ticks_ms(), self._hand
        ms = max(0, ticks_diff(now, self._last_ms)) if self.screen.needs_frames else 0
        self._last_ms = now
        hand.idle_ms += ms
        if hand.held_ms >= 0:
            hand.held_ms += ms
            if self._may_hold and hand.held_ms >= _HOLD_MS:
                self._armed = self._may_hold = False
                self.screen.hold()
        demo_after_s = self._parts.settings.values["demo_after_s"]
        if self.screen.gives_way_to_demo and demo_after_s and hand.idle_ms >= demo_after_s * 1000:
            self.screen.leave("idle")
        self._arrive()
        step_ms = min(ms, _MAX_STEP_MS)
        self.screen.age_ms += step_ms
        self.screen.tick(step_ms)
        self._arrive()
        self._parts.buzzer.tick(step_ms, not self.screen.silent)

    def _draw(self) -> None:
        canvas, held_ms = self.canvas, self._hand.held_ms
        canvas.clear()
        self.screen.draw(canvas)
        if self.screen.swaps_inks:
            canvas.swap_players()
        if self.screen.label and held_ms < 0:
            lettering.label(canvas, self.screen.label, self._hand.idle_ms)
        if self._may_hold and held_ms >= _HOLD_BAR_MS:
            scenes.hold_bar(canvas, held_ms - _HOLD_BAR_MS, _HOLD_MS - _HOLD_BAR_MS)
        self._parts.panel.show(canvas, self.screen.trial)

    def _on_game(self, game: "Game", change: str) -> None:
        if game.id != KNOB or change != "moved":
            return
        # A press that began before this move was meant for another position.
        self._armed = False
        if game.last_mover != game.computer:
            self._hand.idle_ms = 0
            can_leave = self.screen.gives_way_to_demo or self.screen.any_input_leaves
            if can_leave and self.screen.NAME != "play":
                self.call_up("remote move", game)
