"""The panel is off until the knob is touched."""

from firmware.states.state import State


class Screen(State):
    yields = False
    wakes = True
    silent = True
    still = True
