"""The game's figures on an emulated Pico, taken at its pins: boot, knob and frame rate."""

import argparse
import json
import random
import statistics
import sys
from collections.abc import Iterator
from itertools import pairwise

from connect4.install.errors import InstallError
from host_sim.board import Board
from host_sim.frames import letters
from tools.emulator import board as emulated
from tools.emulator.board import EmulatedBoard
from tools.emulator.owner import Owner
from tools.native.report import Figure, report

_ACTIVE, _PAST = 32, 200
_NEARLY_FULL = "14634175776474252656531457253246172213316"
_QUICK_WIN = "1122334"
_DETENTS = 120
_SWEEPS = 100


def _call(owner: Owner, method: str, *params: object) -> None:
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    if owner.ask(request, r'"id":1,"(result|error)".*\n') != ("result",):
        owner.fail(f"{method} was refused.")


def well_used_flash() -> dict[str, bytes]:
    """The files of a board with all the active games and history that it keeps."""
    said = bytearray()
    with Board(on_serial=said.extend) as board:
        owner = Owner(board, said)
        for number, moves in enumerate([_QUICK_WIN] * _PAST + [_NEARLY_FULL] * _ACTIVE):
            _call(owner, "create_game", f"game-{number}", "Yolanda", "yellow")
            _call(owner, "join_game", f"game-{number}", "Roderick", "red")
            for ply, digit in enumerate(moves):
                _call(owner, "drop_token", f"game-{number}", ply % 2 + 1, int(digit) - 1)
        root = board.flash.folder
        files = sorted(path for path in root.rglob("*") if path.is_file())
        return {"/" + path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def _erasing(board: EmulatedBoard, from_ms: float, to_ms: float) -> bool:
    return any(began < to_ms and ended > from_ms for began, ended in board.erases)


def boot(owner: Owner, board: EmulatedBoard, holding: str) -> Figure:
    owner.await_menu()
    ms = board.frames[-1][0]
    board.turn(1, let_go=False)
    owner.wait_until(lambda: "R" in owner.picture()[7], "the menu's second entry")
    value = f"{ms:.0f} ms; follows the knob from {board.frames[-1][0]:.0f}"
    board.turn(-1)
    return Figure(f"power-up to menu, {holding}", value, "under 1000", ms < 1000)


def latency(owner: Owner, board: EmulatedBoard) -> Figure:
    """From a detent's last edge until the LEDs show the disc in its new column."""
    pauses, column, waits = random.Random(1), 3, []
    for number in range(_DETENTS):
        step = (1, 1, 1, -1, -1, -1, -1, -1, -1, 1, 1, 1)[number % 12]
        column, seen = column + step, len(board.frames)
        (turned_ms,) = board.turn(step, let_go=False)
        owner.wait_until(lambda at=column: owner.picture()[0][at] == "Y", "the disc to move")
        shown_ms = next(ms for ms, frame in board.frames[seen:] if any(frame[column]))
        if not _erasing(board, turned_ms, shown_ms):
            waits.append(shown_ms - turned_ms)
        board.wait(pauses.uniform(0, 40))
    value = f"median {statistics.median(waits):.1f} ms, longest {max(waits):.1f} of {len(waits)}"
    return Figure("detent to LEDs, with music", value, "under 20", max(waits) < 20)


def lost_detents(owner: Owner, board: EmulatedBoard) -> Figure:
    """The disc is spun from edge to edge, and the log has a line for each column it reaches."""
    board.turn(-3)
    said = len(board.usb)
    for sweep in range(_SWEEPS):
        board.turn(-6 if sweep % 2 else 6, detent_ms=25, let_go=False)
    board.wait(500)
    counted = board.usb.count(b"select: column", said)
    board.turn(3)
    value = f"{counted} of {6 * _SWEEPS}"
    return Figure("detents counted, 40 a second with bounce", value, "all", counted == 6 * _SWEEPS)


def thinking(owner: Owner, board: EmulatedBoard) -> Iterator[Figure]:
    """While the computer thinks its disc pulses, so every frame reaches the LEDs."""
    gaps, searches = list[float](), list[tuple[int, int]]()
    for column in (3, 2, 4):
        seen = len(board.frames)
        released_ms = owner.drop(column)  # the search begins no earlier
        nodes, search_ms = map(int, owner.hear(r"computer: .* (\d+) nodes, (\d+) ms"))
        searches.append((search_ms, nodes))
        pulses = [
            ms
            for ms, frame in board.frames[seen:]
            if letters(frame)[:8].upper() == "...R...." and ms < released_ms + search_ms
        ]
        gaps += [b - a for a, b in pairwise(pulses) if not _erasing(board, a, b)]
        owner.await_reply()
    if not gaps:
        raise InstallError(f"The computer never thought long enough to count frames: {searches}")
    rate = 1000 * len(gaps) / sum(gaps)
    value = f"{rate:.1f} over {sum(gaps) / 1000:.1f} s, longest gap {max(gaps):.1f} ms"
    yield Figure("frames a second, perfect thinking, music", value, "50", rate >= 50)
    value = "{} ms for {} nodes".format(*max(searches))
    yield Figure("perfect's longest answer, 7x5", value, "under 1000", max(searches)[0] < 1000)


def _start_game(owner: Owner, board: EmulatedBoard, *settings: str) -> None:
    owner.ask("games", f"{_ACTIVE} active games")
    owner.ask("history", f"{_PAST} past games")
    for setting in ("level perfect", "music on", *settings):
        owner.ask("set " + setting)
    owner.ask("seed 1")
    board.press()
    owner.await_turn()


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    with EmulatedBoard(emulated.game_image(options)) as board:
        yield boot(Owner(board, board.usb), board, "empty flash")
    saved = well_used_flash()
    with EmulatedBoard(emulated.game_image(options, saved)) as board:
        owner = Owner(board, board.usb)
        yield boot(owner, board, f"{_ACTIVE} games, {_PAST} in history")
        # With five rows there is no book, so perfect thinks for as long as it ever does.
        _start_game(owner, board, "rows 5")
        yield latency(owner, board)
        yield lost_detents(owner, board)
        yield from thinking(owner, board)
        owner.check_log()
        if len(board.tones) < 100:
            raise InstallError("The music did not play.")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="make bench ARGS=board", description=__doc__)
    emulated.add_options(parser)
    return report(measure(parser.parse_args(argv)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
