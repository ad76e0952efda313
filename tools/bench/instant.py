"""How soon the LEDs answer a hand, on the emulated sets, at all limits, with a host watching."""

import argparse
import random
import statistics
from collections.abc import Callable, Iterator
from math import inf

from host_sim.parts import Frame
from tools.bench import builds
from tools.bench.host import Host
from tools.bench.report import Figure
from tools.emulator.board import EmulatedBoard

_DETENTS = 120
_PRESS_MS = 80
_HOLD_MS = 2000
_GAME = [int(digit) - 1 for digit in "444333555161"]  # yellow then wins in column 7
_SETTINGS = {"demo_after_s": 0, "music": True, "brightness": 100, "max_ma": 5000}


def _figure(what: str, times: list[float], target: int) -> Figure:
    value = f"median {statistics.median(times):.0f} ms, longest {max(times):.0f} of {len(times)}"
    return Figure(what, value, str(target), max(times) <= target)


def _until(host: Host, since_ms: float, is_wanted: Callable[[Frame], bool]) -> float:
    """From then to the first such frame."""

    def shown() -> list[float]:
        later = [(ms, frame) for ms, frame in host.pico.frames if ms > since_ms]
        return [ms for ms, frame in later if is_wanted(host.as_drawn(frame))]

    host.wait_until(shown, "the LEDs' answer")
    return shown()[0] - since_ms - host.erasing_ms(since_ms, shown()[0])


def _press(host: Host, is_next: Callable[[Frame], bool] = bool) -> float:
    """From the button's release to another picture, of that kind."""
    host.call("watch", True)
    before, released_ms = host.as_drawn(host.pico.frame), host.pico.now_ms + _PRESS_MS
    host.pico.press(_PRESS_MS)
    return _until(host, released_ms, lambda frame: frame != before and is_next(frame))


def _turn(host: Host) -> float:
    """From a detent's last edge to another picture."""
    host.call("watch", True)
    host.pico.wait(200)
    (turned_ms,) = host.pico.turn(1, let_go=False)
    before = host.as_drawn([frame for ms, frame in host.pico.frames if ms <= turned_ms][-1])
    return _until(host, turned_ms, lambda frame: frame != before)


def _has_no_border(frame: Frame) -> bool:
    red, green, blue = frame[8]
    return bool(red or green or not blue)


def _hold(host: Host, is_next: Callable[[Frame], bool]) -> float:
    """From when the press has become a long one to the next screen's picture."""
    host.call("watch", True)
    held_ms = host.pico.now_ms + _HOLD_MS
    host.pico.press(_HOLD_MS + 300)
    return _until(host, held_ms, is_next)


def detents(host: Host) -> Figure:
    """From a detent's last edge until the LEDs show the disc in its new column."""
    board, pauses, column, waits = host.pico, random.Random(1), 3, []
    for number in range(_DETENTS):
        if number % 40 == 0:
            host.call("watch", True)
            board.wait(100)
        step = (1, 1, 1, -1, -1, -1, -1, -1, -1, 1, 1, 1)[number % 12]
        column += step
        (turned_ms,) = board.turn(step, let_go=False)
        waits.append(_until(host, turned_ms, lambda frame, at=column: any(frame[at])))
        board.wait(pauses.uniform(0, 40))
    return _figure("a detent shows, with music", waits, 20)


def power_up(build: builds.Build) -> Iterator[Figure]:
    """The menu, and the first detent, each time a little later."""
    menus, times = [], []
    with EmulatedBoard(build.image, build.wiring) as board:
        for after_ms in (300, 330, 370, 420, 480, 550, 650, 800, 1000, 1300, 1700):
            began_ms, host = board.now_ms, Host(board)
            board.wait(after_ms - 38)
            (turned_ms,) = board.turn(1, let_go=False)
            menus.append(_until(host, began_ms, lambda frame: True))
            board.wait(500)
            is_counted = host.picture()[7][4] == "R"
            shown = _until(host, turned_ms, lambda frame: any(frame[60])) if is_counted else inf
            times.append(shown)
            board.cut()
    yield _figure("power-up to the menu", menus, 250)
    yield _figure("a detent, 300 ms after power-up or later", times, 20)


def first_pictures(host: Host) -> Iterator[Figure]:
    """From the menu, through the screens that need no game, and back."""
    board = host.pico
    yield _figure("the settings' first picture", [_hold(host, _has_no_border)], 50)
    host.turn_to("settings: palette")
    times = []
    for _ in range(6):
        board.wait(900)
        times.append(_press(host))
    yield _figure("a press in the settings (colours)", times, 50)
    host.turn_to("settings: back")
    board.press()
    host.turn_to("menu: other games")
    yield _figure("the other games' first picture", [_press(host)], 50)
    yield _figure("a detent among them", [_turn(host) for _ in range(3)], 20)
    board.press()
    host.turn_to("menu: puzzles")
    yield _figure("first picture of who plays", [_press(host, _has_no_border)], 50)
    yield _figure("a detent among the players", [_turn(host) for _ in range(6)], 20)
    host.turn_to("who: cat")
    board.wait(300)
    yield _figure("a puzzle's first picture", [_press(host)], 50)
    host.hear("your move")
    board.press(_HOLD_MS + 200)
    host.hear("puzzle: back")
    yield _figure("the menu's first picture", [_hold(host, lambda f: not _has_no_border(f))], 50)


def game(host: Host) -> Iterator[Figure]:
    board, times = host.pico, []
    host.turn_to("menu: two players")
    board.press()
    board.press()  # yellow's creature
    yield _figure("a game's first picture", [_press(host)], 50)
    host.await_turn()
    yield detents(host)
    yield _figure("the pause's first picture", [_hold(host, _has_no_border)], 50)
    board.press()
    for column in [*_GAME, 6]:
        host.call("watch", True)
        board.wait(500)
        board.turn(column - 3)
        released_ms = board.now_ms + _PRESS_MS
        board.press(_PRESS_MS)
        times.append(_until(host, released_ms, lambda frame, at=column: not any(frame[at])))
    figure = _figure("release of the button until the disc moves", times, 70)
    is_met = figure.met and statistics.median(times) <= 40
    yield figure._replace(target="median 40, worst 70", met=is_met)
    host.ask("timing", "timing: ")
    began_ms = board.now_ms
    host.hear("state: game_over")
    board.wait(40)
    (longest,) = host.ask("timing", r"longest frame (\d+)")
    longest_ms = int(longest) - host.erasing_ms(began_ms, board.now_ms)
    yield _figure("longest frame up to the result's first", [longest_ms], 50)
    board.wait(1200)
    board.turn(3)
    yield _figure("first picture of try that again", [_press(host)], 50)
    host.hear("retry: .* your move")
    board.press(_HOLD_MS + 200)
    host.turn_to("retry: skip")
    yield _figure("the replay's first picture", [_press(host)], 50)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    for build in builds.at_all_limits(options, _SETTINGS):
        yield Figure(build.title, "")
        yield from power_up(build)
        with EmulatedBoard(build.image, build.wiring) as board:
            host = Host(board)
            host.await_menu()
            board.wait(2500)
            yield from first_pictures(host)
            yield from game(host)
            host.check_log()
