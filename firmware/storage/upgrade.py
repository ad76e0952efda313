"""Moves what version 1 stored into /saved.

Each game is in its new place before it leaves the old one, so after a power cut this just runs
again.
"""

import os

from firmware.game.index import tag_of
from firmware.game.record import KNOB
from firmware.storage import game_file
from firmware.storage.files import Files, exists, make_folders
from firmware.storage.history import History

_TOTALS = ("/totals.0", "/totals.1")


def from_version_1(files: Files, history: History) -> None:
    if not (exists("/games") or exists("/history")):
        return
    files.log.info("moving the saved games to this version's format")
    try:
        _move_history(files, history)
        _move_active_games(files)
        for path in _TOTALS:
            files.remove(path)
    except OSError as error:
        advice = "free some flash and restart"
        files.log.warning(f"some saved games cannot be moved yet ({error}); {advice}")
    for folder in ("/history", "/games"):
        try:
            os.rmdir(folder)
        except OSError:
            pass  # it holds what is not ours to remove


def _move_history(files: Files, history: History) -> None:
    for _ in history.open():
        pass
    for path in _TOTALS:
        history.read_totals(path)
    if history.totals:
        history.write_totals()
    for name in list(files.names("/history")):
        game = name[:8].isdigit() and files.read("/history/" + name, game_file.decode)
        if game and game.over:
            history.admit(game)
            history.write(game)
            history.count(game)
            history.write_totals()
            files.remove("/history/" + name)


def _move_active_games(files: Files) -> None:
    slot = 0
    for folder in game_file.FOLDERS:
        for taken, _ in game_file.in_folder(files, folder):
            slot = max(slot, taken)
    names = [name for name in files.names("/games") if name.isdigit()]
    for name in sorted(names, key=int):
        game = files.read("/games/" + name, game_file.decode)
        if game:
            slot += 1
            path = game_file.path_of(slot, tag_of(game.id), game.id == KNOB)
            make_folders(path)
            os.rename("/games/" + name, path)
