"""`connect4 doctor`: checks a connected board, and prints a report for a bug report.

It changes no file, and shows no game and no player's name.
"""

import argparse
import json
import platform
from collections.abc import Callable, Iterator
from importlib import metadata
from typing import Any, NamedTuple

from mpremote.transport import TransportExecError

from connect4.install import manifest, owners, program, remote, safe
from connect4.install.boards import dotted, newer_than_tested
from connect4.install.errors import InstallError, command
from connect4.install.remote import BLOCK_BYTES, Remote
from firmware.settings import options
from firmware.settings.document import MAX_BYTES, Document
from firmware.settings.tokens import as_8_bit

OK, NOTE, FAULT = "ok", "note", "FAULT"
_MAX_LINES = 30
_USUAL_MHZ = (125, 150)
_FAT = """the files are on FAT, where a power cut during a save can destroy any of them.
`connect4 flash` moves them to littlefs."""
_RESISTOR = """on this chip a plain switch to 3V3 can seem to stay down (erratum RP2350-E9).
Put a resistor of 8.2 kOhm or less from {} to GND. A touch module needs none."""

_TIME_LOADING = """
import gc
start = time.ticks_ms()
import firmware.app
loaded = time.ticks_ms()
gc.collect()
print([time.ticks_diff(loaded, start), time.ticks_diff(time.ticks_ms(), loaded), gc.mem_free(),
    gc.mem_alloc(), machine.freq()])
"""


class Finding(NamedTuple):
    verdict: str
    text: str


def _micropython(board: Remote) -> Iterator[Finding]:
    yield Finding(OK, f"{dotted(board.version)} on {board.machine}")
    if warning := newer_than_tested(board.version):
        yield Finding(NOTE, warning)


def _build_id(board: Remote) -> str | None:
    try:
        return board.run(f"print(__import__({program.BUILD_MODULE!r}).ID)").strip()
    except TransportExecError:
        return None


def _program(board: Remote) -> Iterator[Finding]:
    if not (build := _build_id(board)):
        yield Finding(FAULT, "the game is missing, or older than 2.0: run `connect4 flash`")
        return
    if build == program.build_id():
        yield Finding(OK, "the same as this computer's")
    else:
        yield Finding(NOTE, "another version than this computer's")
    if safe.unfinished(board.id):
        yield Finding(FAULT, "an install was cut short: run `connect4 flash` again")
    for path in board.differing(program.data_files()):
        state = "differs" if path in board.files else "is missing"
        yield Finding(NOTE, f"{path} {state}, which costs only time")
    if edits := owners.edits(board):
        yield Finding(NOTE, f"edited or added ({len(edits)}): {', '.join(edits[:6])}")


def _room(board: Remote) -> Iterator[Finding]:
    total, free = board.blocks, board.free_blocks()
    records = sum(bool(manifest.RECORDS.match(path)) for path in board.files)
    text = f"{free * BLOCK_BYTES // 1024} of {total * BLOCK_BYTES // 1024} KiB free"
    text += f"; files of saved games: {records}"
    if free < owners.SPARE_BLOCKS:
        yield Finding(FAULT, text + ". Games may not be saved: see `mpremote tree -h`")
    else:
        yield Finding(OK, text)
    if board.is_fat:
        yield Finding(FAULT, _FAT)
    if damaged := sum(path.startswith("/damaged/") for path in board.files):
        yield Finding(NOTE, f"files set aside in /damaged: {damaged}")


def _settings(board: Remote) -> Iterator[Finding]:
    """By the firmware's own code, so these are the faults that the board finds."""
    if "/settings.json" not in board.files:
        yield Finding(OK, "the defaults")
        return
    text = as_8_bit(board.read("/settings.json")[:MAX_BYTES])
    document, defaults = Document(text), options.defaults()
    values, conflicts = options.resolved(document.values)
    complaints = document.faults + conflicts
    changed = [options.describe(key, values[key]) for key in values if values[key] != defaults[key]]
    yield Finding(OK, ", ".join(changed) or "the defaults")
    yield from (Finding(FAULT, complaint) for complaint in complaints[:_MAX_LINES])
    if "RP2350" in board.machine and values["button_type"] == "active_high":
        yield Finding(NOTE, _RESISTOR.format(_button_pins(values)))


def _button_pins(values: dict[str, Any]) -> str:
    if values["input"] == "buttons":
        return "each of GP{pin_a}, GP{pin_b} and GP{pin_button}".format(**values)
    return f"GP{values['pin_button']}"


def _last_crash(board: Remote) -> Iterator[Finding]:
    if "/crash.txt" in board.files:
        yield Finding(NOTE, board.read("/crash.txt").decode(errors="replace"))
    else:
        yield Finding(OK, "none")


def _timing(board: Remote) -> Iterator[Finding]:
    try:
        said = board.run(_TIME_LOADING)
    except TransportExecError as error:
        yield Finding(FAULT, f"the game's code does not load:\n{error.error_output}")
        return
    load_ms, collect_ms, free, used, hz = json.loads(said.splitlines()[-1])
    mhz = round(hz / 1e6)
    yield Finding(
        OK if mhz in _USUAL_MHZ else NOTE,
        f"at {mhz} MHz, firmware.app loads in {load_ms} ms and leaves {free // 1024} of "
        f"{(free + used) // 1024} KiB of heap; a collection takes {collect_ms} ms",
    )


def _start(board: Remote) -> Iterator[Finding]:
    screen, said = board.start_game()
    if screen:
        yield Finding(OK, f"after a restart the game answers, and its screen is: {screen}")
    else:
        yield Finding(FAULT, f"the game does not answer. The board said:\n{said or 'nothing'}")


_CHECKS: dict[str, Callable[[Remote], Iterator[Finding]]] = {
    "MicroPython": _micropython,
    "program": _program,
    "room": _room,
    "settings": _settings,
    "last crash": _last_crash,
}
_CHECKS_OF_THE_GAME = {"timing": _timing, "start": _start}  # the board then runs the game


def _show(topic: str, finding: Finding) -> None:
    lines = finding.text.strip().splitlines()[:_MAX_LINES]
    # A board's text could hold a terminal's control codes.
    lines = ["".join(char if char.isprintable() else "?" for char in line) for line in lines]
    print(f"{finding.verdict:6}{topic:13}" + ("\n" + " " * 19).join(lines), flush=True)


def _version(package: str, otherwise: str = "not installed") -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return otherwise


@command
def main(given: argparse.Namespace) -> None:
    tools = ", ".join(f"{name} {_version(name)}" for name in ("mpremote", "mpy-cross"))
    system = f"Python {platform.python_version()}, {platform.platform(terse=True)}"
    ours = _version("connect4-led", "from a clone")
    _show("computer", Finding(OK, f"connect4 {ours}, {tools}, {system}"))
    if not program.has_compiler():
        _show("computer", Finding(NOTE, program.NO_COMPILER))
    faults = 0
    with remote.connect(given.port) as board:
        board.scan()
        checks = _CHECKS | _CHECKS_OF_THE_GAME if _build_id(board) else _CHECKS
        for topic, check in checks.items():
            for finding in check(board):
                _show(topic, finding)
                faults += finding.verdict == FAULT
    if faults:
        raise InstallError(f"Faults found: {faults}.")
    print("No fault found.")
