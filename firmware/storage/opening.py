"""Finds out what the flash holds, after the menu is shown.

Each generator reads about one file a step, so that the panel and the knob go on meanwhile.
"""

from firmware.game.index import tag_of
from firmware.game.record import KNOB
from firmware.storage import game_file, history
from firmware.storage.files import VERSION, version_of
from firmware.storage.history import GAMES_A_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    from firmware.game.index import Index
    from firmware.game.record import Game
    from firmware.storage.files import Files

    class Contents(Protocol):
        """What the store knows of the games on the flash."""

        files: Files
        history: history.History
        active: Index
        knob_games: list[Game]
        ended: list[Game]
        last_slot: int
        last_number: int

        def read_file(self, path: str, slot: int) -> Game | None: ...


def steps(store: "Contents") -> "Iterator[None]":
    yield from _past_games(store)
    yield from _totals(store)
    yield from _active_games(store)


def decode_totals(fields: list) -> tuple[int, dict[str, dict[str, int]]]:
    counted, totals = fields
    if type(counted) is not int or not 0 <= counted < 1 << 29 or type(totals) is not dict:
        raise ValueError("not totals")
    for results in totals.values():
        if type(results) is not dict or any(type(n) is not int for n in results.values()):
            raise ValueError("not totals")
    return counted, totals


def admit(store: "Contents", game: "Game") -> None:
    """Give an ended game its place in the history, unless it already has one there."""
    past = store.history
    if game.number <= max(past.written, past.index.last):
        there = past.read(game.number)
        if there and game_file.encode(there) == game_file.encode(game):
            return
        game.number = store.last_number + 1
    past.index.put(game.number, tag_of(game.id))
    store.last_number = max(store.last_number, game.number)


def _past_games(store: "Contents") -> "Iterator[None]":
    past, files, found = store.history, store.files, False
    past.index.count = 0
    for name in [name for name in files.names(history.FOLDER) if len(name) == 7 and name.isdigit()]:
        yield
        file_number = int(name, 10)
        path, first = history.path_of(file_number), file_number * GAMES_A_FILE
        if not found:
            found, past.oldest_file = True, file_number
        try:
            with open(path, "rb") as file:
                if version_of(file.read(16)) > VERSION:
                    raise OSError("it is from a newer firmware")
                for number, tag, _, _ in history.heads(file):
                    if first <= number < first + GAMES_A_FILE:
                        past.index.put(number, tag)
                        past.written = max(past.written, number)
        except OSError as error:
            files.leave(path, f"cannot be read ({error})")
            past.written = first + GAMES_A_FILE - 1  # later games go into the next file
    store.last_number = past.written


def _totals(store: "Contents") -> "Iterator[None]":
    past = store.history
    past.counted, past.totals = 0, {}
    for copy in (0, 1):
        yield
        stored = store.files.read(f"/saved/totals.{copy}", decode_totals)
        if stored and stored[0] > past.counted:
            past.counted, past.totals = stored
    store.last_number = max(store.last_number, past.counted)
    if not past.written:
        past.oldest_file = past.counted // GAMES_A_FILE
    for number in past.index.keys[: past.index.count]:
        if number > past.counted:
            yield
            if game := past.read(number):
                past.count(game)


def _active_games(store: "Contents") -> "Iterator[None]":
    index, names, ended = store.active, [], []
    for name in store.files.names("/saved"):
        yield
        if len(name) == 18 and name[:5] in ("knob-", "open-") and name[5:13].isdigit():
            names.append(name)
    for name in names:
        yield
        slot = int(name[5:13], 10)
        store.last_slot = max(store.last_slot, slot)
        held = [game for game in store.knob_games if game.slot == slot]
        game = held[0] if held else store.read_file("/saved/" + name, slot)
        if game and game.over:
            ended.append(game)
        elif game and (held or game.id != KNOB) and index.count < len(index.keys):
            row = index.put(slot, tag_of(game.id))
            index.notes[row] = game.computers_turn
    ended.sort(key=lambda game: game.number)
    for game in ended:
        admit(store, game)
    store.ended = ended
