"""Who is at the knob. Each player is a creature, and one that nobody has is dim.

Given the draft of a game, it asks for each person's seat and then starts the game.
"""

from micropython import const

from firmware.display import icons, lettering
from firmware.display.canvas import FULL, RED, SIZE, YELLOW, Canvas
from firmware.game.names import without_accents
from firmware.game.record import CREATURES
from firmware.screens import captions
from firmware.screens.chooser import Chooser

_GUEST = "guest"
_FREE = const(70)
_NAME_MS = const(1000)  # a name takes some work, so not while the knob turns
_PARADE_MS = const(700)


class Who(Chooser):
    NAME = "who"
    MENU = "menu"
    TITLE = "who plays"

    @classmethod
    def draw_icon(cls, canvas: Canvas, ms: int) -> None:
        icons.draw(canvas, icons.CREATURES[ms // _PARADE_MS % len(CREATURES)])

    def enter(self, reason: str) -> None:
        progress = self.parts.store.progress()
        self._players = {player.creature: player for player in progress.players()}
        self._draft = draft = getattr(self, "game", None)
        self._then = "puzzle" if reason == "who solves" else "back"
        self._colour = "yellow" if draft and not draft.computer else None  # that is asked for
        self.entries = CREATURES + (_GUEST,) if self._colour else CREATURES
        self.select(progress.creature)

    def select(self, entry: str) -> None:
        super().select(entry)
        player = self._players.get(entry)
        self.facts = {"colour": self._colour, "name": player and player.name}
        self._name = player and player.name  # until it is the label

    def tick(self, ms: int) -> None:
        if self._name and self.age_ms >= _NAME_MS:
            bare, self._name = without_accents(self._name), None
            self.label = bare if lettering.can_show(bare) else self.entry

    def press(self) -> None:
        creature, draft = None if self.entry == _GUEST else self.entry, self._draft
        if self._colour == "yellow":
            return self._ask_for_red(creature)
        if draft and self._colour:
            pair = self._yellow, creature
            draft.creatures = pair if draft.colour == "yellow" else (pair[1], pair[0])
        elif creature != self.parts.store.progress().creature:
            self.parts.store.progress().creature = creature
            self.parts.store.save_progress_later()
        if draft:
            self.leave("start", self.parts.games.offer_like(draft))
        else:
            self.leave(self._then)

    def caption(self) -> str:
        player = self._players.get(self.entry)
        said = "A guest" if self.entry == _GUEST else f"The {self.entry}, a new player"
        if player:
            said = f"{player.name}, the {self.entry}" if player.name else "The " + self.entry
        seat = " " + captions.colour(self._colour, self.values) if self._colour else ""
        return f"Who plays{seat}? {said}. {captions.CHOOSE}"

    def draw(self, canvas: Canvas) -> None:
        if self.entry == _GUEST:
            icons.draw(canvas, icons.PERSON)
        else:
            level = FULL if self.entry in self._players else _FREE
            icons.draw(canvas, icons.CREATURES[CREATURES.index(self.entry)], level)
        if self._colour:  # a bar on that side, as in the menu
            is_yellow = self._colour == "yellow"
            canvas.rect(0 if is_yellow else SIZE - 1, 0, 1, SIZE, YELLOW if is_yellow else RED)

    def _ask_for_red(self, yellow: str | None) -> None:
        self._yellow, self._colour = yellow, "red"
        self.entries = [entry for entry in self.entries if entry != yellow]
        self.select([entry for entry in self.entries if entry in self._players][0])
