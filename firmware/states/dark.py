"""The panel is off until the knob is touched."""

from firmware.states.state import State


class Screen(State):
    gives_way_to_demo = False
    any_input_leaves = True
    silent = True
    needs_frames = False
