"""Keeps the heap small and in one piece, so that everything fits a Pico W."""

import gc
import sys

# Code that is needed only now and then. The next import on demand pushes it out.
_VISITORS = {
    "states.settings": ("display.icons", "display.setting_scenes"),
    "states.pause": ("display.icons",),
    "states.setup": ("display.icons",),
    "states.replay": ("states.review",),
    "states.selftest": (),
    "states.demo": (),
    "console.commands": (),
    "storage.settings_file": (),
}


def make_room(name: str) -> None:
    """Call this before importing `firmware.NAME` on demand."""
    if "firmware." + name in sys.modules:
        return
    for visitor, companions in _VISITORS.items():
        for other in (visitor,) + companions:
            _forget("firmware." + other)
    # Or the new code would be strewn among the garbage, and leave no large gap.
    gc.collect()


def _forget(name: str) -> None:
    """Code that is still running stays alive until it has finished."""
    if sys.modules.pop(name, None):
        package, _, leaf = name.rpartition(".")
        delattr(sys.modules[package], leaf)
