"""What is known of the games on the flash. Its size does not depend on how many there are."""

from firmware.game.index import Index
from firmware.game.record import ACTIVE_ROWS, Game
from firmware.storage import game_file
from firmware.storage.files import Files
from firmware.storage.history import History


class Contents:
    """`opening.py` fills it, and `store.py` keeps it up to date."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.history = History(files)
        self.active = Index(ACTIVE_ROWS, True)
        self.past = self.history.index
        self.knob_games: list[Game] = []
        self.ended: list[Game] = []  # not yet in the history's files, in the order of their numbers
        self.last_slot = self.last_number = 0

    def read_file(self, path: str, slot: int) -> Game | None:
        game = self.files.read(path, game_file.decode)
        if game:
            game.slot = slot
        return game
