"""How soon the LEDs answer a hand, on an emulated Pico and in the smallest heap."""

import argparse
import random
import statistics
import sys
from collections.abc import Callable, Iterator
from itertools import pairwise

from host_sim.parts import Frame
from tools.bench import room
from tools.bench.host import Host
from tools.emulator import board as emulated
from tools.emulator.board import EmulatedBoard
from tools.native.report import Figure, report
from tools.stress import limits

_DETENTS = 120
_PRESS_MS = 80
_HOLD_MS = 2000
_GAME = [int(digit) - 1 for digit in "444333555161"]  # yellow then wins in column 7
_SETTINGS = {"/settings.json": b'{"demo_after_s": 0, "music": true, "brightness": 100}'}


def _figure(what: str, times: list[float], target: int) -> Figure:
    value = f"median {statistics.median(times):.0f} ms, longest {max(times):.0f} of {len(times)}"
    return Figure(what, value, str(target), max(times) <= target)


def _until(host: Host, since_ms: float, is_wanted: Callable[[Frame], bool]) -> float:
    """From then to the first such frame."""

    def shown() -> list[float]:
        return [ms for ms, frame in host.pico.frames if ms > since_ms and is_wanted(frame)]

    host.wait_until(shown, "the LEDs' answer")
    return shown()[0] - since_ms - host.erasing_ms(since_ms, shown()[0])


def _press(host: Host) -> float:
    """From the button's release to another picture."""
    before, released_ms = host.pico.frame, host.pico.now_ms + _PRESS_MS
    host.pico.press(_PRESS_MS)
    return _until(host, released_ms, lambda frame: frame != before)


def _longest_gap(host: Host, since_ms: float) -> float:
    times = [ms for ms, _ in host.pico.frames if ms >= since_ms]
    return max(b - a - host.erasing_ms(a, b) for a, b in pairwise(times))


def detents(owner: Host, board: EmulatedBoard) -> Figure:
    """From a detent's last edge until the LEDs show the disc in its new column."""
    pauses, column, waits = random.Random(1), 3, []
    for number in range(_DETENTS):
        step = (1, 1, 1, -1, -1, -1, -1, -1, -1, 1, 1, 1)[number % 12]
        column, seen = column + step, len(board.frames)
        (turned_ms,) = board.turn(step, let_go=False)
        owner.wait_until(lambda at=column: owner.picture()[0][at] == "Y", "the disc to move")
        shown_ms = next(ms for ms, frame in board.frames[seen:] if any(frame[column]))
        if not owner.erasing_ms(turned_ms, shown_ms):
            waits.append(shown_ms - turned_ms)
        board.wait(pauses.uniform(0, 40))
    value = f"median {statistics.median(waits):.1f} ms, longest {max(waits):.1f} of {len(waits)}"
    return Figure("detent to LEDs, with music", value, "15", max(waits) <= 15)


def early_detents(options: argparse.Namespace, files: dict[str, bytes]) -> Figure:
    """The first detent after a power-up, each time a little later."""
    times = []
    with EmulatedBoard(emulated.game_image(options, files)) as board:
        for after_ms in range(850, 2000, 190):
            board.wait(after_ms - 38)
            (turned_ms,) = board.turn(1, let_go=False)
            times.append(_until(Host(board), turned_ms, lambda frame: any(frame[7 * 8 + 4])))
            board.cut()
    return _figure("a detent, 850 ms after power-up or later", times, 30)


def settings(host: Host) -> Iterator[Figure]:
    board = host.pico
    held_ms = board.now_ms + _HOLD_MS
    board.press(_HOLD_MS + 300)
    yield _figure("entering the settings", [_until(host, held_ms, lambda f: not any(f[8]))], 100)
    host.turn_to("settings: palette")
    times = []
    for _ in range(6):
        board.wait(900)
        times.append(_press(host))
    yield _figure("a press in the settings (colours)", times, 60)
    host.turn_to("settings: puzzle")
    board.wait(300)
    yield _figure("entering a puzzle", [_press(host)], 100)
    host.hear("your move")
    for then in ("puzzle: back", "state: menu"):
        board.press(_HOLD_MS + 200)
        host.hear(then)


def game(host: Host) -> Iterator[Figure]:
    board, times, released_ms = host.pico, [], 0.0
    host.turn_to("menu: two players")
    yield _figure("starting a game", [_press(host)], 100)
    host.await_turn()
    yield detents(host, board)
    for column in [*_GAME, 6]:
        board.wait(500)
        board.turn(column - 3)
        released_ms = board.now_ms + _PRESS_MS
        board.press(_PRESS_MS)
        times.append(_until(host, released_ms, lambda frame, at=column: not any(frame[at])))
    yield _figure("release of the button until the disc moves", times, 70)
    host.hear("state: game_over")
    host.watch(1)
    yield _figure("no new frame at a game's end", [_longest_gap(host, released_ms)], 100)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    for name, heap in (("A Pico", {}), ("The smallest heap", room.smallest_heap())):
        yield Figure(name + ", at all limits", "")
        files = heap | limits.files() | _SETTINGS
        yield early_detents(options, files)
        with EmulatedBoard(emulated.game_image(options, files)) as board:
            host = Host(board)
            host.await_menu()
            board.wait(2500)
            yield from settings(host)
            yield from game(host)
            host.check_log()


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="make bench ARGS=instant", description=__doc__)
    emulated.add_options(parser)
    return report(measure(parser.parse_args(argv)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
