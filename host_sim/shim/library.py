"""The modules that a bot is likely to want, cut down to what a Pico's have."""

import collections
import hashlib
import heapq
import math
import random
import re
from types import ModuleType, SimpleNamespace

_MATH = """
acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh degrees e erf erfc exp expm1 fabs
factorial floor fmod frexp gamma inf isclose isfinite isinf isnan ldexp lgamma log log10 log2 modf
nan pi pow radians sin sinh sqrt tan tanh tau trunc
"""
_MAX_RANDOM_BITS = 32


def _part_of(whole: ModuleType | random.Random, names: str) -> SimpleNamespace:
    return SimpleNamespace(**{name: getattr(whole, name) for name in names.split()})


def modules(entropy: random.Random) -> dict[str, SimpleNamespace]:
    def getrandbits(count: int) -> int:
        if not 0 <= count <= _MAX_RANDOM_BITS:
            raise ValueError("bits must be 32 or less")
        return entropy.getrandbits(count)

    chance = _part_of(entropy, "choice randint random randrange seed uniform")
    chance.getrandbits = getrandbits
    return {
        "collections": _part_of(collections, "OrderedDict deque namedtuple"),
        "hashlib": _part_of(hashlib, "sha256"),
        "heapq": _part_of(heapq, "heapify heappop heappush"),
        "math": _part_of(math, _MATH),
        "random": chance,
        "re": _part_of(re, "compile match search sub"),
    }
