"""Opens what earlier versions stored."""

import os
from binascii import hexlify, unhexlify

from firmware.game.index import tag_of
from firmware.game.player import MAX_RUN, NEWCOMER
from firmware.game.progress import GUEST_BYTES, Progress
from firmware.game.record import CREATURES, KNOB
from firmware.storage import game_file
from firmware.storage.files import Files, exists, make_folders
from firmware.storage.history import History

_TOTALS = ("/totals.0", "/totals.1")


def progress(fields: list) -> Progress:
    """Of any version. What version 2 had of the knob's one player becomes the first player's."""
    if fields and isinstance(fields[0], list):
        return Progress(fields)
    counted, first_win, streak, cups, other_starts, solved, records = fields[:7]
    two_players, has_paused, skipped, match = fields[7:11] or (0, 0, 0, None)
    records, guests, (strength, run) = unhexlify(records), b"", NEWCOMER
    for at in range(0, len(records), GUEST_BYTES):
        record = records[at : at + GUEST_BYTES]
        if record[:4] == b"knob" and len(record) == GUEST_BYTES:
            strength, run = record[4], record[5] - MAX_RUN
        else:
            guests += record
    first = [CREATURES[0], None, strength, run, 0, streak, cups, solved, skipped, 0]
    numbers = [counted, first_win, other_starts, two_players, has_paused]
    match = match and match + ["classic", [None, None]]
    return Progress([[first], CREATURES[0], hexlify(guests).decode()] + numbers + [match])


def from_version_1(files: Files, history: History) -> None:
    """Move its files into /saved.

    Each game is in its new place before it leaves the old one, so after a power cut this just runs
    again.
    """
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
