"""The aimed disc on a frame of six rows. No other panel loads this."""

# Viper has casts of its own, and rejects `-> None`.
# ruff: noqa: ANN201, F821
# pyright: reportArgumentType=false

import micropython
from micropython import const

from firmware.display.canvas import SIZE
from firmware.display.chain import OVERLAID

_ROW_BYTES = const(24)


@micropython.viper
def overlay(picture: object):
    """With no row above the grid, the aimed disc shows faintly in its column's top cell.

    Where that cell is taken, it turns white.
    """
    shown = ptr8(picture)
    for column in range(SIZE):
        aim = column * 3
        top = aim + 2 * _ROW_BYTES
        peak = 0
        taken = 0
        for channel in range(3):
            taken |= shown[top + channel]
            if shown[aim + channel] > peak:
                peak = shown[aim + channel]
        for channel in range(3):
            value = shown[top + channel]
            if peak:
                value = (peak + 1) >> 1 if taken else (shown[aim + channel] + 3) >> 2
            shown[OVERLAID * _ROW_BYTES + aim + channel] = value
