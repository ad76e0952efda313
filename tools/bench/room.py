"""The free heap and the calls' times on the emulated sets, at all limits, with a host watching."""

import argparse
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from firmware.game.variants import PopOut
from tools.bench import builds
from tools.bench.host import Host
from tools.bench.report import Figure
from tools.bench.variants import quiet_positions
from tools.emulator.board import EmulatedBoard
from tools.stress import limits
from tools.stress.limits import NAME, longest_id

_FREE_KIB = 48
_COMMANDS = (
    *("help", "games", "games 4", "history", "history 20", "stats", "board", "moves", "hint"),
    *("analyse 4455", "review 44556", "settings", "set music on", "crash", "timing", "version"),
)
_ANY_ANSWER = r"> .*\n(?:.*\n)*?[^{]"
_MIDDLE_GAME = [int(digit) - 1 for digit in "146341757764742526565314"]
_LONG_SETTINGS = b"  // a remark of some length, as a maker might write it\n" * 130


class Heap(NamedTuple):
    free_bytes: int
    gap_bytes: int  # the largest


def visit_every_screen(host: Host) -> list[Heap]:
    """From the menu, through a whole game, to play. Returns the heap at each of the turns."""
    board, heaps = host.pico, list[Heap]()

    def press(then: str, ms: int = 80, detents: int = 0) -> None:
        host.call("watch", True)
        board.turn(detents)
        board.press(ms)
        host.hear(then)

    press("state: settings", 2200)
    press("settings: starter is computer", detents=2)
    press("settings: starter is alternate")
    press("settings: starter is person")
    press("state: menu", detents=-2)
    press("state: who")
    press("state: play")
    while host.call("get_state", "knob")["status"] == "playing":
        host.await_turn()
        if len(host.call("get_state", "knob")["moves"]) == 2:
            press("state: pause", 2200)
            press("hint: ", detents=2)
        heaps.append(heap(host))
        moves = host.call("get_state", "knob")["moves"]
        host.ask(f"move {next(c for c in (0, 6, 1, 5, 2, 4) if moves.count(c) < 6) + 1}")
        host.hear(r"game: result|game: move \d+, red")
    host.hear("state: game_over")
    board.wait(1100)
    board.turn(-1)
    host.hear("game over: score")
    press("state: puzzle", detents=-1)
    host.hear("your move")
    press(r"puzzle 1: (wrong|solved)")
    host.hear("your move")
    press("puzzle: back", 2200)
    press("your move", detents=1)  # a hint
    press("puzzle: back", 2200)
    press("state: menu", detents=-1)
    press("state: settings", 2200)
    press("state: replay", detents=-1)
    board.wait(1500)
    press("state: menu")
    for command in ("setup", "selftest"):
        host.ask(command)
        press("state: menu", 2200)
    host.call("set_settings", {"demo_after_s": 15})
    for _ in range(3):
        host.call("watch", True)
        board.wait(5400)
    host.hear("demo: ")
    host.call("set_settings", {"demo_after_s": 0})
    press("state: menu")
    press("state: other_games", detents=3)
    press("other games: play", detents=2)  # pop out
    press("state: who")
    press("state: play")
    host.await_turn()
    host.drop(3)
    host.await_reply()
    return [*heaps, heap(host)]


def heap(host: Host) -> Heap:
    host.call("watch", True)
    return Heap(*map(int, host.ask("memory", r"(\d+) bytes free, .*largest gap (\d+)\D")))


def heap_after_each_command(host: Host) -> Iterator[Heap]:
    for command in _COMMANDS:
        host.ask(command, _ANY_ANSWER)
        host.pico.wait(1500)
        yield heap(host)
        host.pico.turn(1)
        host.pico.turn(-1)


def at_its_lowest(heaps: list[Heap]) -> Iterator[Figure]:
    kib = min(one.free_bytes for one in heaps) / 1024
    value = f"{kib:.1f} KiB, the lowest of {len(heaps)}"
    yield Figure("heap free in play", value, f"{_FREE_KIB} KiB", kib >= _FREE_KIB)
    gap = min(one.gap_bytes for one in heaps)
    yield Figure("largest gap in play", f"{gap:,} bytes, the lowest of {len(heaps)}")


def every_call(host: Host) -> Iterator[tuple[str, Callable[[], object]]]:
    last, new, past = longest_id(231), longest_id(300), longest_id(5)
    pops = list(quiet_positions(PopOut))[-1]
    for method, *params in (
        ("set_time", 1_800_000_000_000),
        *[("list_games", page) for page in (0, 3, 22)],
        ("get_state", longest_id(200)),
        ("get_state", past),
        ("get_past_game", 101),
        ("get_totals",),
        ("rename_player", last, 1, NAME),
        *[("drop_token", last, n % 2 + 1, col) for n, col in enumerate(limits.FULL_BOARD[140:])],
        ("create_game", new, NAME, "red", 12, 12),
        ("join_game", new, NAME, "yellow"),
        ("rename_and_drop", new, [NAME, NAME], 1, 0),
        ("stop_game", new),
        ("get_settings",),
        ("set_settings", {"brightness": 21}),
        ("get_frame",),
        ("get_screen",),
        ("start_game", "coached", [NAME, NAME], 6, 7, "auto", 2, _MIDDLE_GAME),
        ("hint", "coached"),
        ("undo", "coached"),
        ("stop_game", "coached"),
        ("start_game", "long", [NAME, NAME], 6, 7, None, 2, pops, "red", "pop_out"),
        ("undo", "long"),
        ("play_move", "long", 2 - len(pops) % 2, pops[-1]),
        ("stop_game", "long"),
        ("get_state", "long"),
        ("analyse", _MIDDLE_GAME),
        ("review", [3, 3, 4, 4, 5]),
        ("get_puzzle", 0),
        ("answer_puzzle", 0, [0]),
        ("get_progress", NAME),
        ("get_players",),
        ("name_player", "crab", "É" * len(NAME)),
    ):
        yield method, partial(host.call, method, *params, escape=True)
    yield "deep JSON", partial(host.exchange, '{"id":1,"params":' + "[" * 700 + "]" * 700 + "}")
    for command in _COMMANDS:
        yield command, partial(host.ask, command, _ANY_ANSWER)


def hold_ups(host: Host) -> Figure:
    board, longest = host.pico, list[tuple[float, str]]()
    host.leave_to_the_menu()
    for name, call in every_call(host):
        host.call("watch", True)
        seen = len(board.frames) - 1
        call()
        board.wait(600 if name.startswith(("games", "history")) else 300)
        gaps = pairwise(ms for ms, _ in board.frames[seen:])
        longest.append((max(b - a - host.erasing_ms(a, b) for a, b in gaps), name))
    longest.sort(reverse=True)
    median_ms = statistics.median(ms for ms, _ in longest)
    value = f"median {median_ms:.0f} ms of {len(longest)} calls; "
    value += ", ".join(f"{ms:.0f} ms ({name})" for ms, name in longest[:3])
    is_met = median_ms <= 40 and longest[0][0] <= 100
    return Figure("longest between two frames in a call", value, "median 40, worst 100", is_met)


def moves(host: Host) -> Figure:
    board, times, id = host.pico, list[float](), "timed"
    host.call("start_game", id, ["Ada", "Bo"])
    for number, digit in enumerate("14634175776474252656531457253246172213316"):
        board.wait(100 + number)
        began_ms = board.now_ms
        host.call("drop_token", id, number % 2 + 1, int(digit) - 1)
        times.append(host.took_ms - host.erasing_ms(began_ms, board.now_ms))
    value = f"median {statistics.median(times):.0f} ms, longest {max(times):.0f} of {len(times)}"
    host.call("stop_game", id)
    return Figure("a move over JSON-RPC, 7x6, watched", value, "80", max(times) <= 80)


def long_settings(build: builds.Build) -> Figure:
    files = build.image.files()
    files["/settings.json"] = b"{\n" + _LONG_SETTINGS + files["/settings.json"][1:]
    with EmulatedBoard(build.image.with_files(files), build.wiring) as board:
        host = Host(board)
        host.await_menu()
        host.call("watch", True)
        host.ask("set level hard")
        host.call("set_settings", {"music": True})
        host.check_log()
        saved = board.image().files()["/settings.json"]
    is_kept = _LONG_SETTINGS in saved and b'"hard"' in saved and b"music" in saved
    return Figure("a long settings.json, changed twice", f"{len(saved):,} bytes", "kept", is_kept)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    for build in builds.at_all_limits(options, {"max_ma": 5000, "brightness": 100}):
        yield Figure(build.title, "")
        yield long_settings(build)
        with EmulatedBoard(build.image, build.wiring) as board:
            host = Host(board)
            host.await_menu()
            heaps = visit_every_screen(host)
            yield hold_ups(host)
            board.press()
            host.await_turn()
            heaps.append(heap(host))
            yield moves(host)
            yield from at_its_lowest([*heaps, heap(host), *heap_after_each_command(host)])
            host.check_log()
            faults = board.usb.count(b"MemoryError") + board.usb.count(b"Busy") + len(board.resets)
            yield Figure("MemoryErrors, Busy, resets", str(faults), "none", not faults)
