"""The games with other rules: first which one, and then against whom."""

from micropython import const

from firmware.display import icons, scenes
from firmware.display.canvas import Canvas
from firmware.game.record import PANEL_COLS, PANEL_ROWS
from firmware.game.variants import NAMES, RULES
from firmware.screens import captions, menu
from firmware.screens.chooser import Chooser

_BEFORE_MS = const(400)
_ROUND_MS = const(3000)


class OtherGames(Chooser):
    NAME = "other_games"
    MENU = "menu"
    TITLE = "other games"
    ICON = icons.DIE

    def enter(self, reason: str) -> None:
        self._rules = None  # once they are chosen
        self.entries = [name for name in NAMES if name != self.values["rules"]] + ["back"]
        self.select(self.entries[0])

    def select(self, entry: str) -> None:
        super().select(entry)
        if entry in RULES:
            rules = RULES[entry]
            self.label = rules.TITLE
            self._before = rules(PANEL_COLS, PANEL_ROWS, rules.EXAMPLE[:-1])
            self._after = self._before.after(rules.EXAMPLE[-1])

    def press(self) -> None:
        if self.entry == "back":
            self.leave("back")
        elif self._rules:
            menu.start(self, self._rules)
        else:
            self._rules = RULES[self.entry]
            self.entries = menu.COMPUTER, menu.TWO_PLAYERS, "back"
            self.select(menu.COMPUTER)

    def caption(self) -> str:
        title = captions.capitalised(self._rules.TITLE if self._rules else self.TITLE)
        return f"{title}: {self.label}. {captions.CHOOSE}"

    def draw(self, canvas: Canvas) -> None:
        if self.entry == "back":
            icons.draw(canvas, icons.BACK)
        elif self._rules:
            menu.draw_bars(canvas, self.entry)
        else:
            self._draw_example(canvas, self.age_ms % _ROUND_MS - _BEFORE_MS)

    def _draw_example(self, canvas: Canvas, ms: int) -> None:
        after, move = self._after, self._after.moves[-1]
        if ms < 0:
            scenes.board(canvas, self._before)
        elif ms < scenes.move_ms(after, move):
            scenes.move(canvas, self._before, after, move, ms)
        elif after.over:
            scenes.result(canvas, after, ms)
        else:
            scenes.board(canvas, after)
