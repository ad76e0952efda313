"""Whole jobs, bytecode included, on MicroPython in the RP2040 emulator: time, slices and heap."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from connect4.install.errors import InstallError
from connect4.install.image import Image
from connect4.install.program import compile_module
from host_sim import paths
from tools.emulator.pico import Pico

_PATIENCE_MS = 600_000

# The collector is off, so that all that is allocated shows, and no collection is timed.
_PROBE = """
import gc, json, time
from time import ticks_diff, ticks_us

def measure(engine, method, arguments):
    start, step = getattr(engine, method), engine.step
    gc.collect()
    gc.disable()
    began = ticks_us()
    start(*arguments)
    total = longest = ticks_diff(ticks_us(), began)
    used, steps, done = gc.mem_alloc(), 0, False
    while not done:
        began = ticks_us()
        done = step()
        took = ticks_diff(ticks_us(), began)
        total, longest, steps = total + took, max(longest, took), steps + 1
    used = gc.mem_alloc() - used
    gc.enable()
    return engine.column, engine.source, engine.outcome, engine.nodes, steps, total, longest, used

time.sleep(1)
gc.collect()
used, began = gc.mem_alloc(), ticks_us()
from firmware.ai.engine import Engine
engine = Engine("/firmware/ai/book.bin")
took = ticks_diff(ticks_us(), began)
gc.collect()
print(json.dumps([took, gc.mem_alloc() - used]))
for line in open("jobs"):
    method, moves, *rest = json.loads(line)
    print(json.dumps(measure(engine, method, [bytes(moves)] + rest)))
"""


class Start(NamedTuple):
    """Importing the engine and making one."""

    us: int
    heap_bytes: int


class Run(NamedTuple):
    column: int
    source: str
    outcome: int | None
    nodes: int
    steps: int
    us: int
    longest_us: int  # of any step, or the start
    allocated_bytes: int  # by all the steps


def run(image: Image, jobs: Sequence[tuple[object, ...]]) -> tuple[Start, list[Run]]:
    """A job is the name of a `start_` method, the moves as a list, and its other arguments."""
    files = {
        "/main.py": _PROBE.encode(),
        "/jobs": "".join(json.dumps(job) + "\n" for job in jobs).encode(),
        "/firmware/ai/book.bin": paths.BOOK.read_bytes(),
    }
    for source in [paths.FIRMWARE / "__init__.py", *(paths.FIRMWARE / "ai").glob("*.py")]:
        name = "/" + source.relative_to(paths.ROOT).as_posix()
        files[name.removesuffix("py") + "mpy"] = compile_module(name, source.read_bytes())
    with Pico(image.with_files(files), 6, None) as pico:
        while b">>>" not in pico.usb and pico.now_ms < _PATIENCE_MS:
            pico.wait(200)
        said = pico.usb.decode(errors="replace")
    answers = [json.loads(line) for line in said.splitlines() if line.startswith("[")]
    if len(answers) != 1 + len(jobs):
        raise InstallError(f"The search failed on the emulated Pico:\n{said[-600:]}")
    return Start(*answers[0]), [Run(*answer) for answer in answers[1:]]
