"""Cuts the power at every write and erase of whole games, and checks each boot that follows."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from tools.stress.littlefs_flash import Chip, Firmware, settle

_ENDURANCE = 100_000


def calls(games: Any, name: str, chance: random.Random) -> Iterator[Callable[[], object]]:
    """One game, call by call: through the API or at the knob, and now and then abandoned."""
    level = chance.choice((None, "auto"))
    rules = chance.choice(("classic", "classic", "pop_out"))
    if chance.random() < 0.2:
        yield partial(_solve_puzzle, games._store, chance.randrange(300))
    if chance.random() < 0.5:
        yield partial(games.create_game, name, "Ada", "red", rules=rules)
        yield partial(games.join_game, name, "Bo", "yellow", level)
        game = games.find(name)
    else:
        game = games.offer(7, 6, level, 2)
    while not game.over:
        yield partial(games.play, game, chance.choice(game.grid().legal()))
        if not game.over and chance.random() < 0.01:
            if game.id == name:
                yield partial(games.stop_game, name)
            return  # the knob's next game replaces this one
    yield partial(settle, games)


def _solve_puzzle(store: Any, index: int) -> None:
    store.progress().player().note_solved(index)
    store.save_progress()


def snapshot(games: Any) -> object:
    """All that an owner could miss."""
    past = games.list_games(0, "past")
    newest = [games.get_past_game(game["number"]) for game in past["games"][:2]]
    active = [game.state() for game in games.page(0, "active")["games"]]
    progress = games._store.progress().fields()
    del progress[3]  # the last game counted
    return active, past, newest, games.get_totals(), progress


def fill_history(games: Any, count: int) -> None:
    for number in range(count):
        games.create_game(f"old {number}", "Ada", "red")
        games.stop_game(f"old {number}")
        settle(games)


class Cuts(NamedTuple):
    cuts: int
    games: int
    faults: list[str]


def cut_everywhere(at_least: int, history: int, seed: int = 1) -> Cuts:
    """Each boot must find the games as they were just before the call, or just after it."""
    chance, chip, other = random.Random(seed), Chip(), Firmware()
    games = Firmware().boot(chip, format=True)
    fill_history(games, history)
    images: list[bytes] = []

    def keep_images(at: int, data: bytes) -> None:
        images.extend((bytes(chip.buffer), chip.torn(at, data, chance)))

    chip.before_change = keep_images
    cuts, played, faults = 0, 0, []
    before = snapshot(games)
    while cuts < at_least:
        played += 1
        for call in calls(games, f"game {played}", chance):
            call()
            confirmed = bytes(chip.buffer)
            after = snapshot(games)
            checks = [(image, (before, after)) for image in images] + [(confirmed, (after,))]
            for image, allowed in checks:
                cuts += 1
                if snapshot(other.boot(Chip(image))) not in allowed:
                    faults.append(f"cut {cuts}, in game {played}: {other.warnings}")
                faults += [text for text in other.warnings if "(empty)" not in text]
            before = after
            images.clear()
    return Cuts(cuts, played, faults)


class Wear(NamedTuple):
    erases_per_move: float
    life_in_games: float  # by the block that is erased most


def wear(count: int, history: int) -> Wear:
    chance, chip = random.Random(1), Chip()
    games = Firmware().boot(chip, format=True)
    fill_history(games, history)
    chip.erases.clear()
    moves = 0
    for number in range(count):
        for call in calls(games, f"game {number}", chance):
            moves += call() in ("playing", "won", "draw")
    return Wear(chip.erases.total() / moves, _ENDURANCE * count / max(chip.erases.values()))
