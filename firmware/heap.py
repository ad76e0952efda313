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
_MAX_GARBAGE_BYTES = 2500

_used_after_collection = 0


def make_room(name: str) -> None:
    """Call this before importing `firmware.NAME` on demand."""
    if "firmware." + name in sys.modules:
        return
    for visitor, companions in _VISITORS.items():
        for other in (visitor,) + companions:
            _forget("firmware." + other)
    collect()


def collect() -> None:
    global _used_after_collection
    gc.collect()
    _used_after_collection = gc.mem_alloc()


def tidy() -> None:
    """Call this before making something that will live long, such as a game.

    MicroPython never moves an object. Made amid much garbage, such things end up strewn over the
    whole heap, until no gap is left for the 1 KB that opening a file takes.
    """
    if gc.mem_alloc() - _used_after_collection > _MAX_GARBAGE_BYTES:
        collect()


def _forget(name: str) -> None:
    """Code that is still running stays alive until it has finished."""
    if sys.modules.pop(name, None):
        package, _, leaf = name.rpartition(".")
        delattr(sys.modules[package], leaf)
