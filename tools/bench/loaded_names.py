"""The names in an emulated Pico's heap with every module loaded, and `tools.names` against them."""

import argparse
import re
from collections.abc import Iterator

from tools import names
from tools.bench.host import Host
from tools.check import find_micropython
from tools.emulator import board as emulated
from tools.emulator.board import EmulatedBoard
from tools.emulator.pico import EmulatorError
from tools.native.report import Figure

_MOST_APART = 5
_PROMPT = r"\n>>> "
# What is typed at the REPL uses only names that are in ROM, so that it adds none.
_DROP = (
    "[delattr(sys.modules[name.rpartition('.')[0]], sys.modules.pop(name).__name__.split('.')[-1])"
    " for name in list(sys.modules)"
    " if '.' in name and name not in path and not hasattr(sys.modules[name], '__path__')]"
)


def on_the_pico(options: argparse.Namespace) -> list[str]:
    with EmulatedBoard(emulated.game_image(options)) as board:
        host = Host(board)
        host.await_menu()
        board.wait(1500)
        board.type(b"\x03")
        host.hear(">>> ")
        host.ask("import gc, micropython, sys; path = list(sys.modules)", _PROMPT)
        for module in names.module_names():
            host.ask(f"__import__('{module}'); {_DROP}; gc.collect()", _PROMPT)
        host.check_log()
        count, listed = host.ask("micropython.qstr_info(1)", r"(?s)n_qstr=(\d+)(.*?\n)>>> ")
    found = re.findall(r"(?s)Q\((.*?)\)\n(?=Q\(|\Z)", listed.replace("\r\n", "\n"))
    assert len(found) == int(count)
    return found


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    micropython = find_micropython()
    if not micropython:
        raise EmulatorError("MicroPython's unix port is missing; see `make setup`.")
    real = on_the_pico(options)
    limit = names.LIMIT
    yield Figure(
        "names with every module loaded", f"{len(real):,}", f"{limit:,}", len(real) <= limit
    )
    counted = names.users(micropython)
    is_close = abs(names.count(counted) - len(real)) <= _MOST_APART
    value = f"{names.count(counted):,}"
    if not is_close:
        value += f"; wrongly counted: {sorted(set(counted) - set(real))}"
        value += f"; not counted, or the rotary library's: {sorted(set(real) - set(counted))}"
    yield Figure("the same, as `make test` counts them", value, f"within {_MOST_APART}", is_close)
