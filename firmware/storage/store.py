"""Keeps games on flash, and a few of them in memory. A `Store`, as game/games.py defines that.

An active game has one small file, rewritten at each move. A game's end is written there too, and
only then copied to the history, so after a power cut the next start can finish the job.
"""

from micropython import const

from firmware.game import errors
from firmware.game.index import ActiveIndex, tag_of
from firmware.game.progress import Progress
from firmware.game.record import ACTIVE_ROWS, BOT_PATH, KNOB, Game
from firmware.storage import game_file, upgrade
from firmware.storage.files import Files, exists
from firmware.storage.history import History

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from firmware.system.log import Log

    Write = tuple[int, Any]  # its kind, and its game if it has one

_PROGRESS_PATH = "/saved/progress"
_ENOSPC = const(28)
_MAX_WAITING = const(6)  # games that the flash has yet to take

# The kinds of write, in their order at a game's end. Each is safe to repeat after a power cut.
_FILE = const(0)
_HISTORY = const(1)
_TOTALS = const(2)
_PROGRESS = const(3)
_REMOVE_FILE = const(4)
_REMOVE_OLDEST = const(5)


class FlashStore:
    def __init__(self, log: "Log") -> None:
        """Reads only the progress and the knob's game, so that the menu waits for no others."""
        self._log = log
        self._files = files = Files(log)
        self._history = History(files)
        self.active = ActiveIndex()
        self.past = self._history.index
        self.knob_games: list[Game] = []
        self.trouble: str | None = None  # why changes are not reaching the flash
        self._backlog: list[Write] = []  # all that the flash still lacks
        self._cache: list[Game | None] = [None, None]  # the last two used
        self._folders: dict[int, str] = {}  # by slot, of the files that lie in an unusual one
        self._last_slot = 0
        self._opening: Iterator[None] | None = None
        self._is_open = False
        self._just_failed = False
        upgrade.from_version_1(files, self._history)
        self._progress = files.read(_PROGRESS_PATH, upgrade.progress) or Progress()
        for slot, path in game_file.of_the_knob(files):
            game = self._read_file(slot, path)
            if not game or game.id != KNOB:
                continue
            if not game.over:
                self.knob_games.append(game)
            elif game.number > self._progress.counted:  # the menu needs this before `open`
                self._progress.two_players = 0 if game.computer else 1

    @property
    def totals(self) -> dict[str, dict[str, int]]:
        self.open()
        for game in self._waiting_for(_TOTALS):
            self._history.count(game)
        return self._history.totals

    def progress(self) -> Progress:
        """Before `open`, it may lack a game whose end a power cut interrupted."""
        for game in self._waiting_for(_PROGRESS):
            self._progress.count(game)
        return self._progress

    def save_progress(self) -> None:
        if not self._attempt((_PROGRESS, None)):
            self.save_progress_later()

    def save_progress_later(self) -> None:
        """At the next quiet moment."""
        if (_PROGRESS, None) not in self._backlog:
            self._backlog.append((_PROGRESS, None))

    def has_bot(self) -> bool:
        return exists(BOT_PATH)

    def open(self) -> None:
        while not self._is_open:
            self.work()

    def read(self, slot: int) -> Game | None:
        row = self.active.row(slot)
        if row < 0:
            return None
        for game in self._cache + self.knob_games + self._waiting_for(_FILE):
            if game and game.slot == slot and not game.over:
                return game
        path = game_file.path_of(slot, self.active.tags[row], False, self._folders.get(slot))
        game = self._read_file(slot, path)
        if game and not game.over:
            self._remember(game)
            return game
        self.active.remove(slot)
        return None

    def read_past(self, number: int) -> Game | None:
        for game in self._waiting_for(_HISTORY):
            if game.number == number:
                return game
        return self._history.read(number)

    def awaiting_computer(self) -> list[int]:
        """The slots of the games in which it is the computer's turn."""
        index = self.active
        return [index.keys[row] for row in range(index.count) if index.computers_turn[row]]

    def save(self, game: Game) -> None:
        """If the flash fails, the game waits in memory. Only a few can."""
        self.open()
        has_place = self._find_place(game)
        if not has_place and game.id != KNOB:
            raise errors.NotSaved(self.trouble)
        slot, tag = game.slot, tag_of(game.id)
        game.slot = slot or self._last_slot + 1
        game.number = self._history.last_number + 1 if game.over else 0
        try:
            knob_games = [other for other in self.knob_games if other is not game]
            if game.id == KNOB and not game.over:
                knob_games.append(game)
            # On a failing flash the knob plays on, but its game may miss the history.
            if_written, if_failed = self._backlogs(game, has_place or not game.over)
            self._backlog = if_written if self._attempt((_FILE, game)) else if_failed
        except BaseException:
            game.slot, game.number = slot, 0
            raise
        # Nothing from here on allocates, so memory cannot fall behind the flash.
        self.knob_games = knob_games
        self._last_slot = max(self._last_slot, game.slot)
        if game.over:
            self.active.remove(game.slot)
            if has_place:
                self._history.enter(game.number, tag)
        else:
            self.active.keep(game, tag)
            self._remember(game)

    def work(self) -> bool:
        """Do one short piece of what a start or a game's end has put off. False if none is left."""
        if not self._is_open:
            self._open_further()
            return True
        if not self._backlog and self._history.has_stale_file():
            self._backlog.append((_REMOVE_OLDEST, None))
        if not self._backlog:
            self._set_trouble(None)
            return False
        if self._just_failed or not self._attempt(self._backlog[0]):
            return False
        self._backlog.pop(0)
        return True

    def retry(self) -> None:
        """Have `work` try again a flash that has failed."""
        self._just_failed = False

    def with_room(self, write: "Callable[..., Any]", *arguments: object) -> "Any":
        """Call `write`. While the flash is too full for it, the oldest past games make room."""
        while True:
            try:
                return write(*arguments)
            except OSError as error:
                if error.errno != _ENOSPC:
                    raise
                self.open()
                if not self._history.has_older_file():
                    raise
            self._history.remove_oldest()
            self._log.warning(f"the flash is full: the history keeps {self.past.count} games")

    def _open_further(self) -> None:
        # An error ends a generator, so the next call then starts afresh.
        steps = self._opening or self._opening_steps()
        self._opening = None
        for _ in steps:
            self._opening = steps
            return
        self._is_open = True

    def _opening_steps(self) -> "Iterator[None]":
        """Each takes some milliseconds, so that the panel and the knob go on meanwhile."""
        history, ended, writes = self._history, [], []
        yield from history.open()
        for folder in game_file.FOLDERS:
            found = []
            for file in game_file.in_folder(self._files, folder):
                found.append(file)
                yield
            for slot, path in found:
                yield
                body = self._files.checked_body(path)
                yield
                game = self._files.decoded(path, body, game_file.decode)
                self._last_slot = max(self._last_slot, slot)
                if game:
                    game.slot = slot
                    self._take_in(game, path, folder)
                    if game.over:
                        ended.append(game)
        for game in sorted(ended, key=lambda game: game.number):
            history.admit(game)
            writes += self._ending(game)
        for game in history.displaced:
            history.admit(game)
            writes += [(_HISTORY, game), (_TOTALS, game)]
        if self._progress.counted > history.last_number:  # the history was removed
            self._progress.counted = self._progress.first_win = 0
        self._backlog += writes

    def _take_in(self, game: Game, path: str, folder: str) -> None:
        if path != self._path(game):
            self._folders[game.slot] = folder
        can_be_read = game.id != KNOB or game.slot in [held.slot for held in self.knob_games]
        if can_be_read and not game.over and self.active.count < ACTIVE_ROWS:
            self.active.keep(game, tag_of(game.id))

    def _waiting_for(self, wanted: int) -> list[Game]:
        return [game for kind, game in self._backlog if game and kind == wanted]

    def _find_place(self, game: Game) -> bool:
        """Catch up with a flash that has fallen behind. Says whether the game could wait too."""
        self.retry()
        while self._backlog or self.trouble:
            others = {other.slot for _, other in self._backlog if other and other is not game}
            has_place = len(others) < _MAX_WAITING
            if (has_place and not self.trouble) or not self.work():
                return has_place
        return True

    def _backlogs(self, game: Game, may_wait: bool) -> "tuple[list[Write], list[Write]]":
        """If its file is written, and if not. Both come first, since nothing may fail after."""
        earlier = [write for write in self._backlog if write[1] is not game]
        if not may_wait:
            return earlier, earlier
        ending = self._ending(game) if game.over else []
        return earlier + ending, earlier + [(_FILE, game)] + ending

    def _ending(self, game: Game) -> "list[Write]":
        """What follows once a game's file says that it is over."""
        writes = [(_HISTORY, game), (_TOTALS, game)]
        if self._progress.is_touched_by(game):
            writes.append((_PROGRESS, game))
        return writes + [(_REMOVE_FILE, game)]

    def _attempt(self, write: "Write") -> bool:
        """Says whether the flash took it."""
        kind, game = write
        try:
            try:
                self._write(kind, game)
            except OSError as error:
                if error.errno != _ENOSPC:
                    raise
                self.with_room(self._write, kind, game)  # only now, which spares the stack
        except OSError as error:
            self._just_failed = True
            cause = "full" if error.errno == _ENOSPC else f"failing ({error})"
            self._set_trouble("the flash is " + cause)
            return False
        return True

    def _write(self, kind: int, game: Game) -> None:
        if kind == _FILE:
            self._files.write(self._path(game), game_file.encode(game))
        elif kind == _HISTORY:
            self._history.write(game)
        elif kind == _TOTALS:
            self._history.count(game)
            self._history.write_totals()
        elif kind == _PROGRESS:
            self._files.write(_PROGRESS_PATH, self.progress().fields())
        elif kind == _REMOVE_FILE:
            self._files.remove(self._path(game))
        elif self._history.has_stale_file():
            self._history.remove_oldest()

    def _read_file(self, slot: int, path: str) -> Game | None:
        game = self._files.read(path, game_file.decode)
        if game:
            game.slot = slot
        return game

    def _path(self, game: Game) -> str:
        folder = self._folders.get(game.slot)
        return game_file.path_of(game.slot, tag_of(game.id), game.id == KNOB, folder)

    def _remember(self, game: Game) -> None:
        cache = self._cache
        if game is not cache[0] and game.id != KNOB:
            cache[1], cache[0] = cache[0], game

    def _set_trouble(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            if trouble:
                self._log.warning(trouble + ": play goes on, but is not being saved")
            else:
                self._log.info("flash works again: everything is saved")
