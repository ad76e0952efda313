"""Viper's pointers in plain Python are at least as strict as the Pico's."""

from array import array

import pytest

from firmware.cpython.viper import BUILTINS

ptr32, uint = BUILTINS["ptr32"], BUILTINS["uint"]


def test_a_pointer_moves_within_its_buffer_only():
    words = array("I", [1, 2, 3])
    second = ptr32(uint(ptr32(words)) + 4)
    second[1] = 9
    assert list(words) == [1, 2, 9] and ptr32(uint(second) - 4)[0] == 1
    with pytest.raises(IndexError):
        second[2]
    with pytest.raises(IndexError):
        uint(second) - 8
    with pytest.raises(ValueError, match="unaligned"):
        ptr32(uint(second) + 2)


@pytest.mark.parametrize("value", [-1, 1 << 32])
def test_a_word_holds_32_bits(value):
    with pytest.raises(ValueError):
        ptr32(bytearray(4))[0] = value
