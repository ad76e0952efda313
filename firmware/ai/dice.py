"""Seeded random numbers that are the same on every machine."""

from micropython import const

_HALF = const(0x7FFF)
_PERIOD = const(0x3FFFFFFE)  # the counter stays a small integer
_ROUNDS = const(6)


class Dice:
    """A counter, scrambled by a cipher on two 15-bit halves: small integers never allocate."""

    def __init__(self, seed: int) -> None:
        self.seed(seed)

    def seed(self, seed: int) -> None:
        """Start the stream that the low 30 bits of `seed` name."""
        self._key_low = seed & _HALF
        self._key_high = seed >> 15 & _HALF
        self._count = 0

    def below(self, limit: int) -> int:
        """A number from 0 to `limit` - 1, for a limit of up to 2**30."""
        if limit < 1:
            raise ValueError("the limit must be at least 1")
        self._count = self._count % _PERIOD + 1
        left = self._count >> 15
        right = self._count & _HALF
        for turn in range(_ROUNDS):
            key = self._key_high if turn & 1 else self._key_low
            mixed = (((right ^ key) + turn * 0x1357 + 0x2B5D) & _HALF) * 0x6A6D
            left, right = right, (left ^ mixed ^ mixed >> 13) & _HALF
        return (left << 15 | right) % limit
