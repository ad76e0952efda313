"""The review's own work on the emulated Pico: its heap, and the longest time that a call takes."""

import json
from collections.abc import Iterator
from typing import Any

from connect4.install.errors import InstallError
from connect4.install.image import Image
from connect4.install.program import compile_module
from host_sim import paths
from tools.emulator.pico import Pico
from tools.native.report import Figure

_PATIENCE_MS = 120_000
_MODULES = ("ai/*.py", "game/rules.py", "coach/review.py", "coach/notes.py", "coach/tactics.py")

# The collector is off during a call, so that no collection is timed.
_PROBE = """
import gc, json, time
import firmware.ai.phases, firmware.game.rules

def used():
    gc.collect()
    return gc.mem_alloc()

def timed(name, *arguments):
    call = getattr(review, name)
    gc.disable()
    began = time.ticks_us()
    result = call(*arguments)
    took = time.ticks_diff(time.ticks_us(), began)
    gc.enable()
    longest[name] = max(longest.get(name, 0), took)
    return result

time.sleep(1)
before = used()
from firmware.coach.review import Review
code, state, longest, notes = used() - before, 0, {}, []
for line in open("games"):
    moves, answers = json.loads(line)
    review = None
    before = used()
    review = Review(bytes(moves), 7, 6)
    state = max(state, used() - before)
    while not review.done:
        if timed("ask"):
            timed("answer", *answers.pop(0))
    order = timed("teaching_order")
    notes.append([[timed("note", move), timed("line", move)] for move in order])
print(json.dumps([code, state, longest, notes]))
"""


def measure(image: Image, reviews: list[tuple[Any, list[Any]]]) -> Iterator[Figure]:
    """Each review comes with the answers that it had, which the Pico's is given in turn."""
    games = "".join(json.dumps([list(review.moves), answers]) + "\n" for review, answers in reviews)
    files = {"/main.py": _PROBE.encode(), "/games": games.encode()}
    for source in (path for pattern in _MODULES for path in paths.FIRMWARE.glob(pattern)):
        name = "/" + source.relative_to(paths.ROOT).as_posix()
        files[name.removesuffix("py") + "mpy"] = compile_module(name, source.read_bytes())
    with Pico(image.with_files(files), 6, None) as pico:
        while b">>>" not in pico.usb and pico.now_ms < _PATIENCE_MS:
            pico.wait(200)
        said = pico.usb.decode(errors="replace")
    lines = [line for line in said.splitlines() if line.startswith("[")]
    if not lines:
        raise InstallError(f"The review failed on the emulated Pico:\n{said[-600:]}")
    code, state, longest, notes = json.loads(lines[0])
    same = notes == [
        [[review.note(move), review.line(move)] for move in review.teaching_order()]
        for review, _ in reviews
    ]
    yield Figure("emulated Pico: the desktop's notes", f"{len(notes)} games", "the same", same)
    yield Figure("  heap: code; a review", f"{code:,}; {state:,} bytes")
    for name, us in sorted(longest.items()):
        yield Figure(f"  longest {name}()", f"{us / 1000:.1f} ms")
