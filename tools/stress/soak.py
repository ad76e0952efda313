"""The soak: a person at the knob and programs on both ports, all at once, on emulated boards."""

import argparse
import random
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product

from connect4.install.errors import InstallError
from tools.bench import builds
from tools.bench.builds import Build
from tools.emulator.pico import EmulatorError
from tools.stress.soak_person import SCREENS, Person
from tools.stress.soak_programs import Programs, columns
from tools.stress.soak_rig import Fault, Rig, Steps

# Every setting that the knob shows is in the file from the start, to be compared with it.
_SETTINGS = {
    "level": "auto",
    "starter": "person",
    "cols": 7,
    "rows": 6,
    "brightness": 20,
    "palette": "classic",
    "sound": True,
    "music": True,
    "demo_after_s": 15,
}
_STEP_MS = (20, 80)
_LAST_LINES = 40
_LINE_CHARACTERS = 160


def add_options(parser: argparse.ArgumentParser) -> None:
    builds.add_options(parser)
    parser.add_argument("--minutes", type=float, default=10, help="of each soak (default: 10)")
    parser.add_argument("--seeds", type=int, default=5, help="soaks on each board (default: 5)")
    parser.add_argument("--first-seed", type=int, default=1, help="(default: 1)")


def _side_by_side(rig: Rig, chance: random.Random, actors: list[Steps[None]]) -> None:
    """Until all have ended."""
    while actors := [actor for actor in actors if next(actor, "ended") is None]:
        rig.advance(chance.uniform(*_STEP_MS))


def _settings_during_a_review(person: Person, programs: Programs) -> list[Steps[None]]:
    """The largest pieces of work that can be wanted at the same time."""

    def change_twice() -> Steps[None]:
        yield from person.hold()
        yield from person.change_a_setting()
        yield from programs.change_a_setting()

    return [programs.leave_pending(8000, "review", columns("177117712633")), change_twice()]


def _use(rig: Rig, seed: int, minutes: float) -> None:
    chance = random.Random(seed)
    person, programs = Person(rig, chance), Programs(rig, chance)

    def start() -> Steps[None]:
        if not (yield from rig.until(lambda: rig.screen == "menu", 10_000)):
            raise Fault("no menu")
        yield from rig.sleep(1000)
        yield from rig.on_usb.command(f"seed {seed}", "ok: ")
        yield from rig.on_usb.call("watch", True)

    def again_and_again(act: Callable[[], Steps[None]]) -> Steps[None]:
        while not programs.is_ending:
            yield from act()

    def end() -> Steps[None]:
        yield from rig.sleep(minutes * 60_000 - rig.now_ms)
        programs.is_ending = True

    _side_by_side(rig, chance, [start()])
    _side_by_side(rig, chance, _settings_during_a_review(person, programs))
    _side_by_side(rig, chance, [end(), *map(again_and_again, [person.act, *programs.all()])])
    rig.check_crash_record()


def soak(build: Build, seed: int, minutes: float) -> tuple[str, bool]:
    """A run ends at its first fault. Returns its report, and whether there was none."""
    with Rig(build.image, build.wiring) as rig:
        try:
            _use(rig, seed, minutes)
        except (Fault, EmulatorError) as fault:
            return f"{build.title}, seed {seed}, {_describe(rig, fault)}", False
    counts = ", ".join(f"{name} {n}" for name, n in sorted(rig.counts.items()))
    missed = ", ".join(screen for screen in SCREENS if screen not in rig.screens)
    screens = f"never on {missed}" if missed else "on every screen"
    text = f"{build.title}, seed {seed}: no fault in {rig.now_ms / 1000:.0f} s; {screens}; {counts}"
    return text, True


def _describe(rig: Rig, fault: Exception) -> str:
    heading = f"after {rig.now_ms / 1000:.1f} emulated s: {fault}"
    lines = rig.transcript[-_LAST_LINES:]
    if isinstance(fault, Fault):
        rig.wait(2000)  # for the rest of a traceback
        said = rig.usb.decode(errors="replace").splitlines()
        lines += [f"    then usb < {line}" for line in said if '"method"' not in line]
    return "\n".join([heading, *(line[:_LINE_CHARACTERS] for line in lines)])


def lines(options: argparse.Namespace) -> Iterator[tuple[str, bool]]:
    """The report of each run, and whether it passed. The runs share the computer's cores."""
    try:
        sets = builds.at_all_limits(options, _SETTINGS)
        seeds = range(options.first_seed, options.first_seed + options.seeds)
        with ProcessPoolExecutor() as pool:
            runs = [pool.submit(soak, b, n, options.minutes) for n, b in product(seeds, sets)]
            yield from (run.result() for run in runs)
    except (InstallError, OSError) as error:
        yield f"not run: {error}", False


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.stress.soak", description=__doc__)
    add_options(parser)
    failed = False
    for text, passed in lines(parser.parse_args(argv)):
        print(f"{'ok    ' if passed else 'FAILED'} {text}", flush=True)
        failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
