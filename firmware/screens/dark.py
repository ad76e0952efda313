"""The panel is off until the knob is touched."""

from firmware.screens.screen import Screen


class Dark(Screen):
    NAME = "dark"
    CAPTION = "The panel is asleep. Turn or press to wake it."

    gives_way_to_demo = False
    any_input_leaves = True
    silent = True
    needs_frames = False
