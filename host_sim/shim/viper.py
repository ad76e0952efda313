"""Viper's decorator and casts, so that viper functions run as plain Python."""

from collections.abc import Callable
from typing import Any


def viper(function: Callable[..., Any]) -> Callable[..., Any]:
    return function


def _pointer(buffer: Any) -> Any:
    return buffer


BUILTINS: dict[str, Any] = {"ptr8": _pointer, "ptr16": _pointer, "ptr32": _pointer, "uint": int}
