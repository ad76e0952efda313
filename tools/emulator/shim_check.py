"""`make check-shim`: the simulator's neopixel and rotary stand-ins against the real libraries.

Each pair runs on the simulator's pins, is given the same inputs, and must do the same.
"""

import argparse
import itertools
import random
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from connect4.install import rotary
from connect4.install.errors import InstallError, exit_code
from connect4.options import add_rotary
from host_sim.board import Board
from host_sim.chip import LIBRARIES
from host_sim.runtime import Runtime
from host_sim.shim.clock import Clock
from host_sim.shim.pins import Gpio

Libraries = Mapping[str, Path]
Trace = Iterator[tuple[str, object]]  # what was done, and what came of it

_PIN_A, _PIN_B = 2, 3
_OPTIONS = ("reverse", "half_step", "invert")
# Longer than any path through the decoders' states.
_SEQUENCE_LENGTH = 7


def _load(libraries: Libraries, name: str, gpio: Gpio, **machine: object) -> Any:
    pins = SimpleNamespace(Pin=gpio.pin_class(), **machine)
    return Runtime({"machine": pins}, sources=libraries).load(name)


def strip_trace(libraries: Libraries) -> Trace:
    gpio, sent = Gpio(Clock(0), set()), []

    def bitstream(pin: Any, encoding: int, timing: object, data: bytearray) -> None:
        sent.append((pin.number, gpio.modes.get(pin.number), encoding, timing, bytes(data)))

    strip_class = _load(libraries, "neopixel", gpio, bitstream=bitstream).NeoPixel
    yield "ORDER", strip_class.ORDER
    timings = ({}, {"timing": 0}, {"timing": 1}, {"timing": (300, 900, 600, 600)})
    for count, size, timing in itertools.product((1, 64), ({}, {"bpp": 4}), timings):
        gpio.modes.clear()
        strip = strip_class(gpio.pin_class()(6), count, **size, **timing)
        strip.write()
        strip.buf[:] = random.Random(count).randbytes(len(strip.buf))
        strip.write()
        strip.timing = (350, 800, 700, 600)
        strip.write()
        yield f"{count} LEDs, {size | timing}", (strip.n, strip.bpp, sent[:])
        sent.clear()


def _read_knob(knob_class: Any, gpio: Gpio, options: dict[str, bool], codes: tuple) -> object:
    """The count after each code (A << 1 | B), and when a listener that raises was called."""
    gpio.set_contact(_PIN_A, False)
    gpio.set_contact(_PIN_B, False)
    gpio.forget_handlers()
    knob = knob_class(_PIN_A, _PIN_B, **options)
    seen: list[object] = []

    def listener() -> None:
        seen.append("called")
        raise ValueError

    knob.add_listener(listener)
    for code in codes:  # when both lines change before a handler runs, a state is missed
        gpio.set_contact(_PIN_A, not code & 2)
        gpio.set_contact(_PIN_B, not code & 1)
        gpio.attend()
        seen.append(knob.value())
    return seen


def knob_trace(libraries: Libraries) -> Trace:
    gpio = Gpio(Clock(0), set())
    knob_class = _load(libraries, "rotary_irq_rp2", gpio).RotaryIRQ
    yield "no pull-ups", _read_knob(knob_class, gpio, {}, (2, 0, 1, 3))
    for switches in itertools.product((False, True), repeat=len(_OPTIONS)):
        options = dict(zip(_OPTIONS, switches, strict=True), pull_up=True)
        for changes in itertools.product((1, 2, 3), repeat=_SEQUENCE_LENGTH):
            codes = tuple(itertools.accumulate(changes, int.__xor__, initial=3))[1:]
            yield f"{options}, codes {codes}", _read_knob(knob_class, gpio, options, codes)


def game_trace(libraries: Libraries) -> Trace:
    """The firmware on top, which also uses the library's private names."""
    with Board(seed=1, libraries=libraries) as board:
        board.bounces = 3
        board.turn(1)
        board.press()
        board.play("1727374")
        if board.state != "game_over":
            raise InstallError(f"With {libraries['rotary_irq_rp2']}, the game was not finished.")
        shown = [frame for frame, _ in itertools.groupby(frame for _, frame in board.frames)]
    yield from ((f"frame {number}", frame) for number, frame in enumerate(shown))


def hold_against(real: Libraries, trace: Callable[[Libraries], Trace]) -> int:
    """The number of cases, all of which agree."""
    count = 0
    for ours, theirs in itertools.zip_longest(trace(LIBRARIES), trace(real), fillvalue=("", None)):
        if ours != theirs:
            raise InstallError(
                f"They differ at {ours[0]}:\nstand-in {ours[1]}\nreal     {theirs[1]}"
            )
        count += 1
    return count


def check(neopixel: Path, rotary_folder: Path | None) -> None:
    if not neopixel.is_file():
        raise InstallError(f"{neopixel} is not a file. Name micropython-lib's neopixel.py.")
    with tempfile.TemporaryDirectory() as folder:
        real = {"neopixel": neopixel}
        for name, source in rotary.sources(rotary_folder).items():
            real[Path(name).stem] = Path(folder, name)
            Path(folder, name).write_bytes(source)
        print(f"neopixel: {hold_against(real, strip_trace)} cases agree")
        print(f"micropython-rotary: {hold_against(real, knob_trace)} sequences agree")
        print(f"a game on both: {hold_against(real, game_trace)} frames agree")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="make check-shim", description=__doc__)
    parser.add_argument(
        "--neopixel",
        type=Path,
        required=True,
        metavar="FILE",
        help="micropython/drivers/led/neopixel/neopixel.py in a copy of micropython-lib",
    )
    add_rotary(parser)
    options = parser.parse_args(argv)
    return exit_code(lambda: check(options.neopixel.expanduser(), options.rotary))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
