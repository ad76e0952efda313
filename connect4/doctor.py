"""`connect4 doctor`: checks a connected board, and prints a report for a bug report.

It changes no file, and shows no game and no player's name.
"""

import argparse
import io
import json
import platform
import sys
from collections.abc import Callable, Iterator
from importlib import metadata
from types import SimpleNamespace
from typing import Any, NamedTuple

from mpremote.transport import TransportExecError

from connect4.install import fat, flash, manifest, ports, program, remote, shadows
from connect4.install.boards import MODELS, dotted, newer_than_tested
from connect4.install.errors import InstallError, exit_code
from connect4.install.remote import BLOCK_BYTES, Remote
from host_sim.runtime import Runtime

OK, NOTE, FAULT = "ok", "note", "FAULT"
_MAX_LINES = 30
_USUAL_MHZ = (125, 150)
_PLAIN_IMAGE = """the game does not use the radio, and the plain Pico's MicroPython leaves it 40 KB
more heap and 560 KiB more flash. To switch: `connect4 backup`, drag that one onto the board,
`connect4 flash`, `connect4 restore`. Without the backup, saved games are lost."""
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
    is_compiled = "/firmware/modules.bin" in board.files
    try:
        flash.check_micropython(board, editable=not (is_compiled and program.has_compiler()))
    except InstallError as error:
        yield Finding(FAULT, str(error))
    if warning := newer_than_tested(board.version):
        yield Finding(NOTE, warning)
    if board.machine.startswith(MODELS["pico-w"].banner):
        yield Finding(NOTE, _PLAIN_IMAGE)


def _differing(board: Remote, as_source: bool) -> list[str]:
    """The files of the program that are not as this computer would install them."""
    sources = program.sources()
    if as_source:
        return list(board.differing(sources))
    modules = [path for path in sources if path.startswith("/firmware/") and path.endswith(".py")]
    differing = [path for path in board.differing(sources) if path not in modules]
    sums = [board.files[path].sha256 for path in program.COMPILED if path in board.files]
    if board.differing({program.STAMP: program.stamp(sources, sums)}):
        differing.append("/firmware/modules.bin")
    return differing


def _program(board: Remote) -> Iterator[Finding]:
    if not any(path.startswith("/firmware/") for path in board.files):
        yield Finding(FAULT, "the game is not installed: run `connect4 flash`")
        return
    as_source = "/firmware/__init__.py" in board.files
    differing = _differing(board, as_source)
    findings = []
    if board.files.get("/main.py") == remote.Entry.of(flash.UNFINISHED):
        findings.append(Finding(FAULT, "an install was cut short: run `connect4 flash` again"))
    for name in ("rotary", "rotary_irq_rp2"):
        places = {f"{folder}/{name}.{end}" for folder in ("", "/lib") for end in ("py", "mpy")}
        if places.isdisjoint(board.files):
            findings.append(Finding(FAULT, f"the library {name} is missing: run `connect4 flash`"))
    for path in shadows.among(board.files, board.folders):
        if not (as_source and path.startswith("/rotary")):  # mip puts the library there
            findings.append(Finding(FAULT, f"{path} hides a module: run `connect4 flash`"))
    for book in [path for path in differing if manifest.is_book(path)]:
        differing.remove(book)
        state = "differs" if book in board.files else "is missing"
        findings.append(Finding(NOTE, f"{book} {state}, which costs only time"))
    if differing:
        some = ", ".join(differing[:4]) + (", ..." if len(differing) > 4 else "")
        text = f"another version than this computer's, or edited; {len(differing)} differ: {some}"
        findings.append(Finding(NOTE, text))
    kind = "source" if as_source else "compiled"
    yield from findings or [Finding(OK, f"{kind}, and the same as this computer's")]


def _room(board: Remote) -> Iterator[Finding]:
    total, free = board.blocks()
    records = sum(bool(manifest.RECORDS.match(path)) for path in board.files)
    text = f"{free * BLOCK_BYTES // 1024} of {total * BLOCK_BYTES // 1024} KiB free"
    text += f"; files of saved games: {records}"
    if free < remote.SPARE_BLOCKS:
        yield Finding(FAULT, text + ". Games may not be saved: see `mpremote tree -h`")
    else:
        yield Finding(OK, text)
    if board.is_fat:
        yield Finding(FAULT, f"{fat.RISK}\n`connect4 flash` offers to move it to littlefs.")
    if damaged := sum(path.startswith("/damaged/") for path in board.files):
        yield Finding(NOTE, f"files set aside in /damaged: {damaged}")


def _settings(board: Remote) -> Iterator[Finding]:
    """By the firmware's own code, so these are the faults that the board finds."""
    if "/settings.json" not in board.files:
        yield Finding(OK, "the defaults")
        return
    data, complaints = board.read("/settings.json"), []
    firmware = Runtime(
        {"json": json, "os": SimpleNamespace()}, {"open": lambda *_: io.BytesIO(data)}
    )
    options = firmware.load("firmware.settings.options")
    defaults = {key: row[0] for key, row in options.OPTIONS.items()}
    values = defaults.copy()
    firmware.load("firmware.settings.file").load("", values, complaints.append)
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
    seconds, said = board.start_game()
    if seconds is None:
        yield Finding(FAULT, f"the game does not answer. The board said:\n{said or 'nothing'}")
    else:
        yield Finding(OK, f"the game answers {seconds:.1f} s after a restart")


_CHECKS: dict[str, Callable[[Remote], Iterator[Finding]]] = {
    "MicroPython": _micropython,
    "program": _program,
    "room": _room,
    "settings": _settings,
    "last crash": _last_crash,
    "timing": _timing,
    "start": _start,  # last, since the board then runs the game
}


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


def examine(port: str | None) -> None:
    tools = ", ".join(f"{name} {_version(name)}" for name in ("mpremote", "mpy-cross"))
    system = f"Python {platform.python_version()}, {platform.platform(terse=True)}"
    ours = _version("connect4-led", "from a clone")
    _show("computer", Finding(OK, f"connect4 {ours}, {tools}, {system}"))
    if not program.has_compiler():
        _show("computer", Finding(NOTE, program.NO_COMPILER))
    faults = 0
    with remote.connect(port) as board:
        board.scan()
        for topic, check in _CHECKS.items():
            for finding in check(board):
                _show(topic, finding)
                faults += finding.verdict == FAULT
    if faults:
        raise InstallError(f"Faults found: {faults}.")
    print("No fault found.")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="connect4 doctor", description="Check a Pico, and print a report to share."
    )
    ports.add_option(parser)
    options = parser.parse_args(argv)
    return exit_code(lambda: examine(options.port))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
