"""The soak's programs, which all use the board's ports at once."""

import random
import re
from collections.abc import Callable
from typing import Any

from tools.stress.limits import NAME, longest_id
from tools.stress.soak_rig import FREEZE_MS, Fault, Port, Rig, Steps

_Call = tuple[Any, ...]  # a method and its params

_LEVELS = (None, None, "auto", "easy", "hard", "perfect")
_GAMES = ("177117712633", "146341757764742526565314", "4455", "44556", "3243535", "1726354")
_FIRST_ACTIVE, _FIRST_NEW = 200, 300  # of the ids: see `limits.fill`
_TYPED_SEARCH_MS = 180_000  # it cannot be cancelled, and waits for the other searches
# Each with the start of its answer.
_COMMANDS = (
    ("help", "A line that"),
    ("games", r"\S"),
    ("games 4", r"\S"),
    ("history", r"\S"),
    ("history 20", r"\S"),
    ("stats", r"\S"),
    ("board", r"\S"),
    ("settings", "starter is"),
    ("get level", "level is"),
    ("memory", "memory: "),
    ("version", "Connect Four"),
    ("crash", "no crash"),
)
_TYPED_SEARCHES = (("analyse 4455", "analysis: "), ("review 44556", r"review: \d+ notes"))


def columns(digits: str) -> list[int]:
    return [int(digit) - 1 for digit in digits]


class Programs:
    """Each public method does one thing and rests. The soak repeats them all side by side."""

    def __init__(self, rig: Rig, chance: random.Random) -> None:
        self.is_ending = False
        self._rig = rig
        self._chance = chance
        self._usb = rig.on_usb
        self._started = 0
        self._timed_ms = 0.0

    def all(self) -> list[Callable[[], Steps[None]]]:
        once = [self.watch, self.play, self.look_up, self.type, self.use_uart, self.meddle]
        return [*once, self.change_settings, self.search, self.search]

    def watch(self) -> Steps[None]:
        yield from self._usb.call("watch", True, self._chance.random() < 0.5)
        yield from self._rest(3, 6)

    def play(self) -> Steps[None]:
        """A game of its own, in the place of an older one if the board is at its limit."""
        chance, usb = self._chance, self._usb
        id, level = longest_id(_FIRST_NEW + self._started), chance.choice(_LEVELS)
        rows, cols = (6, 7) if level else chance.choice(((6, 7), (12, 12), (4, 4)))
        self._started += 1
        start = ("start_game", id, [NAME, NAME], rows, cols, level)
        game = yield from usb.call(*start, escape=chance.random() < 0.5)
        if not game:
            yield from usb.call("stop_game", longest_id(_FIRST_ACTIVE + chance.randrange(32)))
        for _ in range(chance.randint(3, 20)):
            if not game or game["status"] != "playing" or self.is_ending:
                break
            move = (game["turn"], chance.randrange(cols))
            choices = (
                *[("drop_token", id, *move)] * 5,
                ("rename_and_drop", id, [NAME, NAME], *move),
                ("undo", id),
            )
            yield from usb.call(*self._one_of(choices))
            yield from self._rest(0.5, 4)
            game = yield from usb.call("get_state", id)
        yield from usb.call("stop_game", id)
        yield from self._rest(1, 4)

    def look_up(self) -> Steps[None]:
        yield from self._usb.call(*self._question(), escape=self._chance.random() < 0.5)
        yield from self._rest(0.5, 4)

    def type(self) -> Steps[None]:
        if self._chance.random() < 0.1:
            yield from self._usb.command(*self._chance.choice(_TYPED_SEARCHES), _TYPED_SEARCH_MS)
        else:
            yield from self._usb.command(*self._chance.choice(_COMMANDS))
        yield from self._rest(2, 8)

    def use_uart(self) -> Steps[None]:
        yield from self._rest(3, 12)
        uart, luck = self._rig.on_uart, self._chance.random()
        if luck < 0.1:
            yield from uart.call("watch", self._chance.random() < 0.5)
        elif luck < 0.5:
            yield from uart.call(*self._question())
        else:
            yield from self._check_frames(uart)

    def meddle(self) -> Steps[None]:
        """Something that the person at the knob sees happen."""
        yield from self._rest(20, 60)
        rig, chance = self._rig, self._chance
        choices = (
            ("drop_token", "knob", chance.randint(1, 2), chance.randrange(4)),
            ("undo", "knob"),
            ("stop_game", "knob"),
        )
        rig.meddlers += 1
        if chance.random() < 0.25 and rig.screen != "settings":
            yield from rig.on_uart.command("replay", "ok: ")
        else:
            yield from self._usb.call(*self._one_of(choices))
        rig.meddlers -= 1
        rig.meddled_ms = rig.now_ms

    def change_settings(self) -> Steps[None]:
        yield from self._rest(4, 16)
        yield from self.change_a_setting(self._chance.random() < 0.3)

    def change_a_setting(self, is_typed: bool = False) -> Steps[None]:
        chance = self._chance
        key, value = chance.choice(
            (
                ("max_ma", chance.randint(400, 2000)),
                ("dark_after_min", chance.randint(20, 1440)),
                ("demo_after_s", chance.randint(15, 20)),
            )
        )
        if is_typed:
            answer = yield from self._usb.command(f"set {key} {value}", "ok: ")
            is_saved = answer.startswith("ok: ") and "not saved yet" not in answer
        else:
            is_saved = yield from self._usb.call("set_settings", {key: value})
        if not is_saved:
            raise Fault(f"{key} was not saved at once")
        self._rig.check_saved({key: value})

    def search(self) -> Steps[None]:
        """A long call, which is cancelled if it takes longer than this program cares to wait."""
        yield from self._rest(2, 20)
        chance = self._chance
        moves = columns(chance.choice(_GAMES))
        choices = (
            ("review", moves),
            ("analyse", moves[: chance.randint(2, len(moves))]),
            ("hint", "knob", chance.random() < 0.5),
            ("hint", longest_id(_FIRST_NEW + self._started - 1), True),
        )
        yield from self.leave_pending(chance.uniform(200, 20_000), *self._one_of(choices))

    def leave_pending(self, ms: float, method: str, *params: object) -> Steps[None]:
        usb = self._usb
        id = usb.send(method, *params)
        yield from self._rig.until(lambda: usb.is_answered(id) or self.is_ending, ms)
        if not usb.is_answered(id):
            self._rig.counts["cancels"] += 1
            yield from usb.call("cancel", id)
        yield from usb.result(id, method)

    def _check_frames(self, port: Port) -> Steps[None]:
        """A still picture is not written again, so only the board can tell of every freeze."""
        rig, since_ms, asked_ms = self._rig, self._timed_ms, self._rig.now_ms
        found = re.search(r"longest frame (\d+) ms", (yield from port.command("timing", "timing")))
        if not found:
            return
        self._timed_ms, gap_ms = asked_ms, int(found[1])
        starts = [ms for ms, _ in rig.erases if ms > since_ms - gap_ms]
        gap_ms -= max((rig.erasing_ms(ms, ms + gap_ms) for ms in starts), default=0)
        if gap_ms > FREEZE_MS:
            raise Fault(f"a freeze: {gap_ms:.0f} ms between two frames, erases aside")

    def _question(self) -> _Call:
        chance = self._chance
        choices = (
            ("list_games", chance.randrange(23)),
            ("list_games", 0, "past"),
            ("get_state", longest_id(chance.randrange(232))),
            ("get_state", "knob"),
            ("get_past_game", chance.randint(1, 200)),
            ("rename_player", longest_id(_FIRST_ACTIVE + chance.randrange(32)), 1, NAME),
            ("get_totals",),
            ("get_settings",),
            ("get_status",),
            ("get_frame",),
            ("get_screen",),
            ("get_puzzle", chance.randrange(320)),
            ("answer_puzzle", chance.randrange(20), [chance.randrange(7)]),
            ("get_progress", NAME),
            ("set_time", 1_800_000_000_000 + int(self._rig.now_ms)),
        )
        return self._one_of(choices)

    def _one_of(self, calls: tuple[_Call, ...]) -> _Call:
        return self._chance.choice(calls)

    def _rest(self, least_s: float, most_s: float) -> Steps[None]:
        ms = 1000 * self._chance.uniform(least_s, most_s)
        yield from self._rig.until(lambda: self.is_ending, ms)
