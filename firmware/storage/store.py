"""Keeps games on flash. Has the methods of `game.memory.MemoryStore`.

An active game has one small file, rewritten at each move. A game's end is written there too, and
only then copied to the history, so after a power cut the next boot can finish the job.
"""

from firmware import heap
from firmware.game.record import HISTORY_LENGTH, Game
from firmware.storage import game_file
from firmware.storage.files import Files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.console.log import Log
    from firmware.storage.history import History

_FOLDER = "/games"
_ENOSPC = 28
# Ended games wait in memory while the flash fails, but they must not fill it.
_MAX_WAITING = 8


def _path(slot: int) -> str:
    return f"{_FOLDER}/{slot}"


class FlashStore:
    def __init__(self, log: "Log") -> None:
        self._log = log
        self._files = Files(log)
        self._opened: History | None = None
        self._last_slot = 0
        self._unsaved: list[Game] = []
        self._ended: list[Game] = []  # not yet in the history, in the order of their numbers
        self._failing = False

    @property
    def _history(self) -> "History":
        """Opened at first use: listing 200 files would delay the menu."""
        if self._opened is None:
            heap.make_room("storage.history")
            from firmware.storage.history import History

            self._opened = History(self._files)
        return self._opened

    @property
    def totals(self) -> dict[str, dict[str, int]]:
        if self._ended:
            self.catch_up()
        return self._history.totals

    def load(self) -> list[Game]:
        active = []
        for slot in sorted(int(name) for name in self._files.names(_FOLDER) if name.isdigit()):
            self._last_slot = slot
            game = self._files.read(_path(slot), game_file.decode)
            if not game:
                continue
            game.slot = slot
            if game.over:
                self._ended.append(game)
                self._history.last_number = max(self._history.last_number, game.number)
            else:
                active.append(game)
        self._ended.sort(key=lambda game: game.number)
        self.catch_up()
        return active

    def save(self, game: Game, hurry: bool = False) -> None:
        if game not in self._unsaved:
            self._unsaved.insert(0, game)
        if game.over:
            game.number = self._history.last_number = self._history.last_number + 1
            self._ended.append(game)
        if self._write(game) and not (hurry and game.over):
            self.catch_up()
        else:
            self._drop_excess()

    def catch_up(self) -> None:
        """Write whatever a failing flash, a power cut or Ctrl-C has left undone."""
        for game in self._unsaved[:]:
            self._write(game)
        try:
            while self._ended and self._ended[0] not in self._unsaved:
                self._history.add(self._ended[0])
                self._files.remove(_path(self._ended[0].slot))
                self._ended.pop(0)
        except (OSError, MemoryError) as error:
            self._complain(error)
        self._drop_excess()
        if self._failing and not self._unsaved and not self._ended:
            self._failing = False
            self._log.info("flash works again: everything is saved")

    def numbers(self, id: str | None = None) -> list[int]:
        numbers = self._history.numbers(id)
        numbers += [game.number for game in self._ended if game.number not in numbers]
        return numbers[-HISTORY_LENGTH:]

    def past(self, number: int) -> Game | None:
        for game in self._ended:
            if game.number == number:
                return game
        return self._history.read(number)

    def _write(self, game: Game) -> bool:
        slot = game.slot or self._last_slot + 1
        try:
            self._files.write(_path(slot), game_file.encode(game))
        except (OSError, MemoryError) as error:
            self._complain(error)
            return False
        game.slot, self._last_slot = slot, max(slot, self._last_slot)
        self._unsaved.remove(game)
        return True

    def _drop_excess(self) -> None:
        # One whose file still shows it unfinished has to stay, or it would come back.
        spare = [game for game in self._ended if not (game.slot and game in self._unsaved)]
        for game in spare[_MAX_WAITING:]:
            self._ended.remove(game)
            if game in self._unsaved:
                self._unsaved.remove(game)

    def _complain(self, error: Exception) -> None:
        self._failing = True
        cause = "full" if error.args[:1] == (_ENOSPC,) else f"failing ({error})"
        self._log.warning(f"the flash is {cause}: play goes on, but is not being saved")
