"""How MicroPython holds values on a Pico: MICROPY_OBJ_REPR_A in py/obj.h, and py/qstr.h."""

from typing import NamedTuple

NONE, FALSE, TRUE = 0b00110, 0b01110, 0b11110
SMALL_INTS = range(-(1 << 30), 1 << 30)
SORTED = 1 << 31
FIXED_DIGITS = 2  # in the first word of an mpz_t, between the sign and the number of digits


class Pool(NamedTuple):
    """qstr_pool_t, a word a field. A pointer to each name's text follows it."""

    previous: int
    first: int  # the number of its first name, and SORTED
    alloc: int  # the first pool in the heap gets twice as many places
    size: int
    hashes: int  # a byte for each name
    lengths: int  # a byte for each name


def small_int(value: int) -> int:
    return (value << 1 | 1) & 0xFFFFFFFF


def qstr(number: int) -> int:
    return number << 3 | 0b010


def text_hash(text: bytes) -> int:
    """qstr_compute_hash, for hashes of one byte. Zero would mean that there is none."""
    value = 5381
    for byte in text:
        value = (value * 33 ^ byte) & 0xFF
    return value & 0xFF or 1
