"""Counts the names that a Pico keeps in its heap once every module has been loaded.

MicroPython never frees a name. Its pools for them hold 20, 40, ... 640, which is 1,260 in all, and
the next pool needs a gap that the smallest heap lacks. This count needs no Pico image;
`make bench ARGS=room` holds it against the emulator's.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator

from connect4.install import manifest, pack, program
from connect4.install.names import module_name, name_table
from host_sim.chip import LIBRARIES
from tools.check import find_micropython

LIMIT = 1180  # the rest is for a user's bot

# The unix port says which names are in ROM, but for these. The bench names any that are missing.
_ONLY_IN_A_PICOS_ROM = """
DMA H IN IRQ_FALLING IRQ_RISING NeoPixel OUT_LOW PIO PULL_DOWN PULL_UP PWM Pin StateMachine Timer
UART WDT active alloc_emergency_exception_buf asm_pio autopull board config ctrl delay duty_u16
feed freq gpio hard inc_write irq jmp label measure nop not_x null out pack_ctrl period pin
pull_thresh remove_program reset rp2 rx rxbuf side sideset_base sideset_init size status timing
treq_sel trigger tx txbuf txdone x
"""
_NOT_IN_A_PICOS_ROM = """
- .json .mpy : ? action big clock full length method names parse post request store system wb
"""
_MADE_BY_IMPORT = ("asyncio.core", "asyncio.event", "asyncio.stream")
# micropython-rotary is not in this project, so the names that it alone has are only a number here.
_ROTARY_NAMES = 41

_INTERN_AND_LIST = """
import json, micropython, sys
for name in json.load(sys.stdin):
    hasattr(json, name)
micropython.qstr_info(1)
"""


def module_names() -> list[str]:
    """Of the firmware, as `import` takes them."""
    paths = (path for path in manifest.shipped() if re.fullmatch(r"/firmware/.*\.py", path))
    return [module_name(path) for path in paths]


def _unpacked(packed: bytes) -> Iterator[bytes]:
    """From the start of each module's code, in the format that pack.py describes."""
    starts = list[int]()
    while 7 * len(starts) < min(starts, default=len(packed)):
        starts.append(int.from_bytes(packed[7 * len(starts) + 4 :][:3]))
    return (packed[start + 5 :] for start in starts)


def _compiled_modules() -> Iterator[bytes]:
    stand_ins = {f"/lib/{path.name}": path.read_bytes() for path in LIBRARIES.values()}
    files = program.compiled(program.sources() | stand_ins)
    yield files["/firmware/__init__.mpy"]
    yield from _unpacked(files[pack.PATH])
    for path in manifest.START_SCRIPTS:
        yield program.compile_module(path, files[path], path[1:])


def _outside_the_rom(names: set[str], micropython: str) -> set[str]:
    command = [micropython, "-c", _INTERN_AND_LIST]
    said = subprocess.check_output(command, input=json.dumps(list(names)).encode() + b"\n")
    listed = said.decode().partition("qstr pool")[2]
    in_heap = {name for name in names if f"\nQ({name})\n" in listed}
    in_heap |= names & {", ", *_NOT_IN_A_PICOS_ROM.split()}
    return in_heap - set(_ONLY_IN_A_PICOS_ROM.split())


def users(micropython: str) -> dict[str, list[str]]:
    """Each of the program's names that takes heap, and the modules that have it."""
    found = defaultdict[str, list[str]](list)
    for code in _compiled_modules():
        names = name_table(code)
        user = names[0].removeprefix(pack.MOUNT_POINT + "/").rpartition(".")[0]
        for name in names[:1] if user == "system/names" else names:  # the rest are others' names
            found[name].append(user)
    for module in module_names():
        for name in (module, module.rpartition(".")[2]):
            found[name].append("(a module's name)")
    for name in _MADE_BY_IMPORT:
        found[name].append("(asyncio)")
    return {name: found[name] for name in sorted(_outside_the_rom(set(found), micropython))}


def count(names: dict[str, list[str]]) -> int:
    return len(names) + _ROTARY_NAMES


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.names", description=__doc__)
    parser.add_argument("--list", action="store_true", help="every name, with its modules")
    options = parser.parse_args(argv)
    micropython = find_micropython()
    if not micropython:
        sys.exit("MicroPython's unix port is missing; see `make setup`.")
    names = users(micropython)
    if options.list:
        for name, modules in names.items():
            print(f"{name!r:32} {' '.join(modules)}")
    print(f"{count(names)} names, with {_ROTARY_NAMES} of the rotary library; the limit is {LIMIT}")
    return int(count(names) > LIMIT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
