"""Moves what version 1 stored into /saved.

Each game is in its new place before it leaves the old one, so after a power cut this just runs
again. It takes about a tenth of a second a game.
"""

import os

from firmware.game.index import tag_of
from firmware.game.record import KNOB
from firmware.storage import game_file, opening
from firmware.storage.files import make_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.storage.opening import Contents


def from_version_1(store: "Contents") -> None:
    log = store.files.log
    log.info("moving the saved games to this version's format")
    try:
        for _ in opening.steps(store):
            pass
        _move_totals(store)
        _move_history(store)
        _move_active_games(store)
        for path in ("/totals.0", "/totals.1"):
            store.files.remove(path)
    except OSError as error:
        log.warning(f"some saved games cannot be moved yet ({error}); free some flash and restart")
    for folder in ("/history", "/games"):
        try:
            os.rmdir(folder)
        except OSError:
            pass  # it holds what is not ours to remove


def _move_totals(store: "Contents") -> None:
    past = store.history
    for copy in (0, 1):
        stored = store.files.read(f"/totals.{copy}", opening.decode_totals)
        if stored and stored[0] > past.counted:
            past.counted, past.totals = stored
            past.write_totals()
    store.last_number = max(store.last_number, past.counted)


def _move_history(store: "Contents") -> None:
    files, past = store.files, store.history
    for name in list(files.names("/history")):
        game = name[:8].isdigit() and files.read("/history/" + name, game_file.decode)
        if game and game.over:
            opening.admit(store, game)
            if game.number > past.written:
                past.write(game)
            if game.number > past.counted:
                past.count(game)
                past.write_totals()
            files.remove("/history/" + name)


def _move_active_games(store: "Contents") -> None:
    names = [name for name in store.files.names("/games") if name.isdigit()]
    for name in sorted(names, key=int):
        game = store.files.read("/games/" + name, game_file.decode)
        if game:
            store.last_slot += 1
            path = game_file.path_of(store.last_slot, tag_of(game.id), game.id == KNOB)
            make_folders(path)
            os.rename("/games/" + name, path)
