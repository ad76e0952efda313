"""Lets the rules, the games and the search run on plain CPython. None of this goes on a board."""

import builtins
import sys
from types import ModuleType

from firmware.cpython import viper


def stand_in() -> None:
    """Supply what MicroPython's compiler would: `const`, viper's decorator, and its casts."""
    module = sys.modules["micropython"] = ModuleType("micropython")
    vars(module).update(const=lambda value: value, viper=lambda function: function)
    for name, cast in viper.BUILTINS.items():
        setattr(builtins, name, cast)
