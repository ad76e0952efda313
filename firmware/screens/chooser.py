"""A screen whose entries stand in a ring. Turning goes round it."""

# pyright: reportIncompatibleVariableOverride=false

from firmware.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Chooser(Screen):
    entries: "Sequence[str]" = ()
    entry: str = ""

    def turn(self, step: int) -> None:
        entries = self.entries
        self.select(entries[(entries.index(self.entry) + step) % len(entries)])

    def select(self, entry: str) -> None:
        self.entry, self.label, self.age_ms = entry, entry, 0
        self.say(f"{self.NAME.replace('_', ' ')}: {entry}")
