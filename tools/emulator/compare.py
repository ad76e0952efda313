"""Whether two boards showed the same frames.

The two do not draw at the same instants, so each catches a pulsing or fading pixel at other
points of its course. All else must be equal: which pictures, their order, and every drive value.
"""

from collections.abc import Iterable
from itertools import groupby, zip_longest
from typing import NamedTuple

from host_sim.frames import letters
from host_sim.parts import DARK, Frame


class Picture(NamedTuple):
    """A run of frames in which the same channels are lit."""

    first: Frame
    drives: list[tuple[int, int]]  # of each channel, the lowest and the highest

    @property
    def steady(self) -> bool:
        return all(low == high for low, high in self.drives)

    def matches(self, other: "Picture") -> bool:
        pairs = zip(self.drives, other.drives, strict=True)
        return all(
            max(one[0], two[0]) <= min(one[1], two[1]) and _swings(one) == _swings(two)
            for one, two in pairs
        )


def _swings(drives: tuple[int, int]) -> bool:
    return drives[0] != drives[1]


def _channels(frame: Frame) -> list[int]:
    return [drive for colour in frame for drive in colour]


def pictures(frames: Iterable[Frame]) -> list[Picture]:
    runs = [list(run) for _, run in groupby(frames, lambda f: list(map(bool, _channels(f))))]
    return [
        Picture(run[0], [(min(c), max(c)) for c in zip(*map(_channels, run), strict=True)])
        for run in runs
    ]


def difference(simulated: list[Picture], emulated: list[Picture]) -> str | None:
    """The first difference, drawn side by side."""
    for number, (one, two) in enumerate(zip_longest(simulated, emulated), 1):
        if one and two and one.matches(two):
            continue
        sides = [letters(picture.first if picture else DARK).split() for picture in (one, two)]
        lines = [f"Picture {number} differs.", "simulated  emulated"]
        lines += map("   ".join, zip(*sides, strict=True))
        if not (one and two):
            return "\n".join([*lines, f"One showed {len(simulated)}, the other {len(emulated)}."])
        for channel, drives in enumerate(zip(one.drives, two.drives, strict=True)):
            if drives[0] != drives[1]:
                y, x = divmod(channel // 3, 8)
                lines.append(f"x={x} y={y} {'RGB'[channel % 3]}: {drives[0]} against {drives[1]}")
        return "\n".join(lines[:18])
    return None
