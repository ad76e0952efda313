"""Keeps games on flash, and a few of them in memory. A `Store`, as game/games.py defines that.

An active game has one small file, rewritten at each move. A game's end is written there too, and
only then copied to the history, so after a power cut the next start can finish the job.
"""

from micropython import const

from firmware.game import errors
from firmware.game.index import Index, tag_of
from firmware.game.progress import Progress
from firmware.game.record import ACTIVE_ROWS, AUTO, BOT_PATH, KNOB, Game
from firmware.storage import game_file, opening, upgrade
from firmware.storage.files import Files, exists
from firmware.storage.history import History

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from firmware.system.log import Log

_PROGRESS = "/saved/progress"
_ENOSPC = const(28)
_MAX_WAITING = const(6)  # games that the flash has yet to take


def _habits(fields: list) -> list:
    return (fields + [0] * 9)[7:9]


class FlashStore:
    def __init__(self, log: "Log") -> None:
        """Reads only the knob's game, so that the menu does not wait for the others."""
        self.files = files = Files(log)
        self.history = History(files)
        self.active = Index(ACTIVE_ROWS, True)
        self.past = self.history.index
        self.knob_games: list[Game] = []
        self.ended: list[Game] = []  # not yet in the history's files, in the order of their numbers
        self.last_slot = self.last_number = 0
        self.trouble: str | None = None  # why changes are not reaching the flash
        self._cache: list[Game | None] = [None, None]  # the last two used
        self._unsaved: list[Game] = []
        self._opening: Iterator[None] | None = None
        self._is_open = self._just_failed = False
        self._totals_written = self._progress_written = 0
        if exists("/games") or exists("/history"):
            upgrade.from_version_1(self)
        # Two fields of the progress, which a screen needs without waiting for the flash.
        self.two_players, self.has_paused = files.read(_PROGRESS, _habits) or (0, 0)
        for name in self.files.names("/saved"):
            if name > "knob.":  # the others follow the knob's
                break
            if name.startswith("knob-") and name[5:13].isdigit():
                game = self.read_file("/saved/" + name, int(name[5:13], 10))
                if game and game.id == KNOB:
                    self.two_players = not game.computer
                    if not game.over:
                        self.knob_games.append(game)

    @property
    def totals(self) -> dict[str, dict[str, int]]:
        self.open()
        for game in self.ended:
            self.history.count(game)
        return self.history.totals

    def has_bot(self) -> bool:
        return exists(BOT_PATH)

    def progress(self) -> "Progress":
        """Read anew each time, so that it takes no heap in between. Before `open`, it may lack
        a game whose end a power cut interrupted."""
        progress = self.files.read(_PROGRESS, Progress) or Progress()
        if self._is_open and progress.counted > self.last_number:  # the history was removed
            progress.counted = progress.first_win = 0
        for game in self.ended:
            progress.count(game)
        if self.has_paused:
            progress.has_paused = 1
        return progress

    def save_progress(self, progress: "Progress") -> None:
        self._attempt(self.files.write, _PROGRESS, progress.fields())

    def note_solved(self, puzzle: int) -> None:
        progress = self.progress()
        if not progress.has_solved(puzzle):
            progress.solved[puzzle >> 3] |= 1 << puzzle % 8
            self._attempt(self.files.write, _PROGRESS, progress.fields())

    def open(self) -> None:
        while not self._is_open:
            self.work()

    def read(self, slot: int) -> Game | None:
        row = self.active.row(slot)
        if row < 0:
            return None
        for games in (self._cache, self.knob_games, self._unsaved):
            for game in games:
                if game and game.slot == slot and not game.over:
                    return game
        game = self.read_file(game_file.path_of(slot, self.active.tags[row], False), slot)
        if game and not game.over:
            self._remember(game)
            return game
        self.active.remove(slot)
        return None

    def read_file(self, path: str, slot: int) -> Game | None:
        game = self.files.read(path, game_file.decode)
        if game:
            game.slot = slot
        return game

    def awaiting_computer(self) -> list[int]:
        """The slots of the games in which it is the computer's turn."""
        index = self.active
        return [index.keys[row] for row in range(index.count) if index.notes[row] & 1]

    def read_past(self, number: int) -> Game | None:
        for game in self.ended:
            if game.number == number:
                return game
        return self.history.read(number)

    def save(self, game: Game) -> None:
        """If the flash fails, the game waits in memory. Only a few can."""
        self.open()
        self.retry()
        while (self.trouble or len(self.ended) >= _MAX_WAITING) and self.work():
            pass
        others = [other for other in self._unsaved if other is not game]
        ended = self.ended + [game] if game.over else self.ended
        if len(others) + len(self.ended) >= _MAX_WAITING and game not in self._unsaved:
            if game.id != KNOB:
                raise errors.NotSaved(self.trouble)
            ended = self.ended  # the knob plays on, but its game may miss the history
        knob_games = [other for other in self.knob_games if other is not game]
        if game.id == KNOB and not game.over:
            knob_games.append(game)
        slot, tag, unsaved = game.slot, tag_of(game.id), others + [game]
        game.slot = slot or self.last_slot + 1
        game.number = self.last_number + 1 if game.over else 0
        try:
            is_saved = self._attempt(self.files.write, self._path(game), game_file.encode(game))
            if is_saved or game.over and game not in ended:
                unsaved = others
        except BaseException:
            game.slot, game.number = slot, 0
            raise
        # Nothing from here on allocates, so memory cannot fall behind the flash.
        self._unsaved, self.ended, self.knob_games = unsaved, ended, knob_games
        self.last_slot = max(self.last_slot, game.slot)
        if not game.over:
            self.active.put(game.slot, tag)
            return self._remember(game)
        self.active.remove(game.slot)
        if game in ended:
            self.last_number = game.number
            self.past.put(game.number, tag)

    def work(self) -> bool:
        """Do one short piece of what a start or a game's end has put off. False if none is left."""
        if not self._is_open:
            self._open_further()
            return True
        worked = None if self._just_failed else self._attempt(self._write_next)
        if worked is False:
            self._set_trouble(None)
        return bool(worked)

    def retry(self) -> None:
        """Have `work` try again a flash that has failed."""
        self._just_failed = False

    def with_room(self, write: "Callable[[], Any]") -> "Any":
        """Call `write`. While the flash is too full for it, the oldest past games make room."""
        while True:
            try:
                return write()
            except OSError as error:
                self._make_room(error)

    def _make_room(self, error: OSError) -> None:
        """Raises the error again unless that has helped."""
        if error.errno != _ENOSPC:
            raise error
        self.open()
        if not self.history.remove_oldest(early=True):
            raise error
        self.files.log.warning(f"the flash is full: the history keeps {self.past.count} games")

    def _open_further(self) -> None:
        # An error ends a generator, so the next call then starts afresh.
        steps, self._opening = self._opening, None
        if not steps:
            steps = opening.steps(self)
        for _ in steps:
            self._opening = steps
            return
        self._is_open = True

    def _attempt(self, write: "Callable[..., bool | None]", *arguments: object) -> bool | None:
        """None if the flash fails, False if `write` says so, and else True.

        It makes room as `with_room` does, with one call less on the C stack.
        """
        try:
            while True:
                try:
                    return write(*arguments) is not False
                except OSError as error:
                    self._make_room(error)
        except OSError as error:
            self._just_failed = True
            return self._set_trouble("full" if error.errno == _ENOSPC else f"failing ({error})")

    def _write_next(self) -> bool:
        """Each of these is safe to repeat after a power cut."""
        history = self.history
        if self._unsaved:
            game = self._unsaved[0]
            self.files.write(self._path(game), game_file.encode(game))
            self._unsaved.pop(0)
        elif not self.ended:
            return history.remove_oldest()
        elif (game := self.ended[0]).number > history.written:
            history.write(game)
        elif game.number != self._totals_written:
            history.count(game)
            history.write_totals()
            self._totals_written = game.number
        elif game.number != self._progress_written and (game.id == KNOB or game.level == AUTO):
            self.files.write(_PROGRESS, self.progress().fields())
            self._progress_written = game.number
        else:
            self.files.remove(self._path(game))
            self.ended.pop(0)
        return True

    def _path(self, game: Game) -> str:
        return game_file.path_of(game.slot, tag_of(game.id), game.id == KNOB)

    def _remember(self, game: Game) -> None:
        cache = self._cache
        if game is not cache[0] and game.id != KNOB:
            cache[1], cache[0] = cache[0], game

    def _set_trouble(self, cause: str | None) -> None:
        trouble = cause and "the flash is " + cause
        if trouble != self.trouble:
            self.trouble = trouble
            if trouble:
                self.files.log.warning(trouble + ": play goes on, but is not being saved")
            else:
                self.files.log.info("flash works again: everything is saved")
