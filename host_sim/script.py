"""The `run` command: steps in virtual time, with the serial output printed as it comes."""

import re
import sys
from collections.abc import Callable

from host_sim import frames
from host_sim.board import HOLD_MS, Board

Step = Callable[[Board], object]
ReadMoves = Callable[[str], str]  # gives the plain move string, or raises ValueError

USAGE = (
    "left, right, left:N, right:N, press, hold, hold:MS, wait:MS, play:4453, show, inks, rgb, "
    "send:TEXT, cut, hold_left:MS, hold_right:MS"
)


class BadStep(Exception):
    pass


def parse(text: str, read_moves: ReadMoves) -> Step:
    name, colon, value = text.partition(":")
    number = int(value) if re.fullmatch(r"[0-9]{1,12}", value) else None
    match name:
        case "left" | "right" if not colon or number is not None:
            detents = (1 if number is None else number) * (1 if name == "right" else -1)
            return lambda board: board.turn(detents)
        case "hold" if not colon or number is not None:
            return lambda board: board.hold(HOLD_MS if number is None else number)
        case "hold_left" | "hold_right" if number is not None:
            return lambda board: _hold_arrow(board, name, number)
        case "wait" if number is not None:
            return lambda board: board.wait(number)
        case "play":
            moves = _moves(text, value, read_moves)
            return lambda board: _play(board, moves)
        case "send" if colon:
            return lambda board: board.send(value)
        case "press" if not colon:
            return Board.press
        case "cut" if not colon:
            return Board.cut
        case "show" if not colon:
            return lambda board: _say(frames.show(board.frame, board.wiring.panel_width))
        case "inks" if not colon:
            return lambda board: _say(board.picture())
        case "rgb" if not colon:
            return lambda board: _say(frames.rgb_line(board.frame))
    raise BadStep(f"'{text}' is not a step. The steps are: {USAGE}")


def run(board: Board, steps: list[Step]) -> bool:
    """Says whether the firmware has recorded a crash meanwhile."""
    unfinished = bytearray()

    def print_whole_lines(data: bytes) -> None:
        # Or a picture could land in the middle of a log line.
        unfinished.extend(data)
        while (end := unfinished.find(b"\n")) >= 0:
            _say(unfinished[:end].decode(errors="replace").rstrip("\r"))
            del unfinished[: end + 1]

    board.on_serial = print_whole_lines
    before = _last_crash(board)
    with board:
        for step in steps:
            step(board)
        board.wait_until(lambda: not board.has_unsent_output())
        has_crashed = _last_crash(board) != before
    if unfinished:
        print_whole_lines(b"\n")
    return has_crashed


def _last_crash(board: Board) -> int | None:
    record = board.flash.folder / "crash.txt"
    return record.stat().st_mtime_ns if record.is_file() else None


def _moves(step: str, text: str, read_moves: ReadMoves) -> str:
    try:
        moves = read_moves(text)
    except ValueError as error:
        raise BadStep(f"'{step}': {error}") from None
    if not moves:
        raise BadStep(f"'{step}': a move string is digits from 1 to 7")
    return moves


def _hold_arrow(board: Board, name: str, ms: int) -> None:
    try:
        board.hold_arrow(1 if name == "hold_right" else -1, ms)
    except ValueError as error:
        raise BadStep(f"'{name}:{ms}': {error}") from None


def _play(board: Board, moves: str) -> None:
    try:
        unplayed = board.play(moves)
    except ValueError as error:
        raise BadStep(f"'play:{moves}': {error}") from None
    if unplayed:
        print(f"play:{moves}: no game is in play, so {unplayed} was left out", file=sys.stderr)


def _say(text: str) -> None:
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.buffer.flush()
