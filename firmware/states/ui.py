"""Feeds the knob and the passing time to the current screen, and draws it."""

import asyncio
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

from firmware.display import scenes
from firmware.display.canvas import Canvas
from firmware.game.record import KNOB
from firmware.hardware.knob import DOWN, RIGHT, UP
from firmware.states.state import State
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from firmware.game.record import Game
    from firmware.states.state import Parts
    from firmware.system.supervisor import Faults

    class Calls(Protocol):
        """Those of the hosts, which share the heap with the screens."""

        is_busy: bool

        def make_way(self) -> None: ...


# state: {reason to leave: next state}. A state is the class Screen in the module of its name.
_TRANSITIONS = {
    "menu": {"hold": "settings"},
    "play": {"over": "game_over", "hold": "pause"},
    "demo": {"long idle": "dark"},
    "pause": {"continue": "play", "hint": "play"},
    "any": {
        "back": "menu",
        "wake": "menu",
        "start": "play",
        "idle": "demo",
        "remote move": "play",
        "replay": "replay",
        "puzzle": "puzzle",
        "setup": "setup",
        "selftest": "selftest",
    },
}
# What a press gives as its reason, on the screens whose entries are not named after it.
_PRESS_REASONS = {"menu": "start", "pause": "continue"}
_TO_THE_MENU = ("menu", "back", None)

_FRAME_MS = const(18)
# A flash erase stalls the loop. No falling disc may skip a row because of it.
_MAX_STEP_MS = const(30)
_DETENTS_GARBAGE_BYTES = const(400)
_HOLD_BAR_MS = const(1000)
_HOLD_MS = const(2000)
# Detents closer than this belong to one spin.
_SPIN_GAP_MS = const(120)
_AHEAD_BYTES = const(17_000)  # of free heap; with less, two screens do not share it
_MAX_SHORTAGES = const(3)  # of heap, frame after frame, before a screen is given up
_CALL_MS = const(3000)  # the longest that a screen waits for the heap that a host's call has


class Ui:
    def __init__(self, parts: "Parts", faults: "Faults") -> None:
        self.name = ""
        self.state = self._blank = State(parts, "", None)  # between two screens
        self._blank.ready = lambda: False
        self.calls: Calls | None = None
        self.frames = 0
        self.longest_gap_ms = 0
        self._parts = parts
        self._hand = parts.hand
        self._faults = faults
        self._scope = loader.Scope(True)
        self._ahead = loader.Scope(True)  # holds the screen that is likely to come next
        self._likely: str | None = None  # its name
        self._is_loaded = False
        self._next: tuple[str, str, Game | None] | None = None
        self._shortages = 0
        self._awaited: Calls | None = None  # whose call the next screen waits for
        self._armed = False  # the release will be a press
        self._may_hold = False
        self.canvas = Canvas()
        self._last_ms = ticks_ms()
        self._entered = asyncio.Event()
        parts.games.listeners.append(self._on_game)

    def open(self) -> None:
        self.resume()
        self.call_up("back")
        self._arrive()
        self._draw()

    def resume(self) -> None:
        """After Ctrl-C: what the knob did meanwhile does not count."""
        self._parts.knob.start()
        self.let_go()
        self._hand.idle_ms = 0
        self._last_ms = ticks_ms()

    def call_up(self, reason: str, game: "Game | None" = None) -> None:
        """Change the screen from outside, which counts as input.

        It comes with the next frame, when the caller's code has left the heap.
        """
        self._hand.idle_ms = 0
        self._name_next(reason, game)
        self._entered.set()

    def describe(self) -> dict:
        state = self.state
        game = getattr(state, "game", None)
        return {
            "screen": self.name,
            "entry": state.entry,
            "facts": state.facts,
            "game": game and game.summary(),
            "kept": self._parts.games.resumable() is not None,
        }

    def holds_game(self) -> bool:
        """Whether the screen is looking after the knob's game."""
        return self.state.holds_knob_game

    def let_go(self) -> None:
        """The button counts as up, and what it had begun comes to nothing."""
        self._hand.held_ms = -1
        self._armed = self._may_hold = False

    def handle(self, event: int) -> None:
        """Act on one of the knob's events."""
        self._pass_time()
        self._act(event)
        self._arrive()

    async def run_knob(self) -> None:
        knob = self._parts.knob
        while True:
            event = knob.take()
            if event:
                is_released = False
                while event:
                    is_released = is_released or event == UP
                    self.handle(event)
                    event = knob.take()
                self._draw()  # at once, rather than with the next frame
                if is_released:
                    self._pass_time()  # for what the press has put off until it was shown
                elif self._hand.held_ms >= 0:  # the button is down, so nothing waits to be shown
                    loader.collect()
                    self._load_ahead()
                else:  # just after a detent has been shown, the next is the furthest away
                    loader.tidy(_DETENTS_GARBAGE_BYTES)
            await knob.wait()

    async def run_frames(self) -> None:
        self._entered = asyncio.Event()
        due = last = ticks_ms()
        while True:
            self._show_frame()
            now = ticks_ms()
            self.frames += 1
            self.longest_gap_ms = max(self.longest_gap_ms, ticks_diff(now, last))
            if not self.state.needs_frames:
                self._entered.clear()
                await self._entered.wait()
                due = now = ticks_ms()
            last, due = now, ticks_add(due, _FRAME_MS)
            if ticks_diff(due, now) < 0:
                due = now
            await asyncio.sleep_ms(ticks_diff(due, now))

    def _show_frame(self) -> None:
        """A screen that keeps running out of heap, or cannot even come, gives way to the menu."""
        try:
            self._pass_time()
            self._draw()
            self._load_ahead()
            self._shortages = 0
        except MemoryError as error:
            self._shortages += 1
            if self._shortages != _MAX_SHORTAGES:
                raise
            self._faults.record(error, "the screen ", self._next[0] if self._next else self.name)
            self._next = _TO_THE_MENU

    def _act(self, event: int) -> None:
        state, hand = self.state, self._hand
        is_same_spin = hand.idle_ms < _SPIN_GAP_MS
        hand.idle_ms = 0
        if event == UP:
            armed = self._armed
            self.let_go()
            if armed:
                state.press()
        elif state.any_input_leaves:
            hand.is_spinning = event != DOWN
            state.leave("wake")
        elif event == DOWN:
            self._armed, self._may_hold = state.ready(), state.has_long_press
            hand.held_ms, hand.is_spinning = 0, False
        elif not (hand.is_spinning and is_same_spin):
            hand.is_spinning = False
            state.turn(1 if event == RIGHT else -1)

    def _name_for(self, reason: str | None) -> str | None:
        own, common = _TRANSITIONS.get(self.name, {}), _TRANSITIONS["any"]
        return own.get(reason or "") or common.get(reason or "")

    def _name_next(self, reason: str, game: "Game | None") -> None:
        name = self._name_for(reason)
        if not name:
            raise KeyError(f"no screen follows {self.name} for the reason {reason}")
        self._next = name, reason, game

    def _load_ahead(self) -> None:
        """While the button is down or the last disc falls, load the screen that will follow."""
        state, held_ms, name = self.state, self._hand.held_ms, None
        if held_ms >= _HOLD_BAR_MS and self._may_hold:
            name = self._name_for("hold")
        elif held_ms >= 0 and self._armed:
            name = self._name_for(_PRESS_REASONS.get(self.name, state.entry))
        elif state.holds_knob_game and state.game.over:
            name = self._name_for("over")
        if name != self._likely:
            self._likely, self._is_loaded = name, False  # first, so that a failure is not repeated
            self._ahead.close()
            if name and not loader.is_short_of(_AHEAD_BYTES):
                with self._ahead:
                    _import_screen(name)
                self._is_loaded = True

    def _arrive(self) -> None:
        """If the heap runs out, it tries again: after the host's call, or else with the next frame.

        Any other fault leads to the menu.
        """
        if self.state.way_out and not self._next:
            reason, game = self.state.way_out
            self._name_next(reason, game)
        if not self._next:
            return
        if self._awaited and self._awaited.is_busy and self._blank.age_ms < _CALL_MS:
            return
        name, reason, game = self._next
        try:
            self._dismiss()
            self._scope.close()
            if name == self._likely and self._is_loaded:
                self._scope, self._ahead = self._ahead, self._scope
            else:
                self._ahead.close()
                if self.calls:
                    self.calls.make_way()
            self._likely, self._is_loaded = None, False
            with self._scope:
                module = _import_screen(name)
            origin = f" (from {self.name}: {reason})" if self.name else ""
            self._parts.log.info("state: " + name + origin)
            # Outside the scope: what a screen imports only to begin does not stay with it.
            self.state = module.Screen(self._parts, reason, game)
        except Exception as error:
            if not isinstance(error, MemoryError):
                self._next = _TO_THE_MENU
            elif self.calls and self.calls.is_busy and not self._awaited:
                self._awaited, self._blank.age_ms = self.calls, 0
                return loader.recover()
            raise
        self.name, self._next, self._awaited = name, None, None
        if self.state.silent:
            self._parts.buzzer.hush()

    def _dismiss(self) -> None:
        """Let go of the screen, so that its code can leave the heap."""
        state, self.state = self.state, self._blank
        self._armed = self._may_hold = False
        self._entered.set()
        self._parts.questions.cancel(state)
        if not state.needs_frames:
            self._last_ms = ticks_ms()
        state.exit()

    def _pass_time(self) -> None:
        self._arrive()
        now, hand = ticks_ms(), self._hand
        ms = max(0, ticks_diff(now, self._last_ms)) if self.state.needs_frames else 0
        self._last_ms = now
        hand.idle_ms += ms
        if hand.held_ms >= 0:
            hand.held_ms += ms
            if self._may_hold and hand.held_ms >= _HOLD_MS:
                self._armed = self._may_hold = False
                self.state.hold()
        demo_after_s = self._parts.settings.values["demo_after_s"]
        if self.state.gives_way_to_demo and demo_after_s and hand.idle_ms >= demo_after_s * 1000:
            self.state.leave("idle")
        self._arrive()
        step_ms = min(ms, _MAX_STEP_MS)
        self.state.age_ms += step_ms
        self.state.tick(step_ms)
        self._arrive()
        self._parts.buzzer.tick(step_ms, not self.state.silent)

    def _draw(self) -> None:
        canvas, held_ms = self.canvas, self._hand.held_ms
        canvas.clear()
        self.state.draw(canvas)
        if self.state.swaps_inks:
            canvas.swap_players()
        if self._may_hold and held_ms >= _HOLD_BAR_MS:
            scenes.hold_bar(canvas, held_ms - _HOLD_BAR_MS, _HOLD_MS - _HOLD_BAR_MS)
        if self.state.trial is None:
            return self._parts.panel.show(canvas)
        with self._scope:  # the code that tries settings out stays with this screen
            self._parts.panel.show(canvas, self.state.trial)

    def _on_game(self, game: "Game", change: str) -> None:
        if game.id != KNOB or change != "moved":
            return
        # A press that began before this move was meant for another position.
        self._armed = False
        if game.last_mover != game.computer:
            self._hand.idle_ms = 0
            can_leave = self.state.gives_way_to_demo or self.state.any_input_leaves
            if can_leave and self.name != "play":
                self.call_up("remote move", game)


def _import_screen(name: str) -> "Any":
    return __import__("firmware.states." + name, None, None, ("Screen",))
