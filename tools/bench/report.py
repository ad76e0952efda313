"""Printing a benchmark's figures beside their targets."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from connect4.install.errors import InstallError
from tools.native.compiler import CompilerError


class Figure(NamedTuple):
    name: str
    value: str
    target: str = ""
    met: bool = True


def report(figures: Iterable[Figure]) -> int:
    """Print each as it comes. The exit code is 1 if a target is missed or a tool is."""
    missed = 0
    try:
        for name, value, target, met in figures:
            verdict = f"{target}: {'met' if met else 'MISSED'}" if target else ""
            print(f"{name:43} {value:41} {verdict}".rstrip(), flush=True)
            missed += not met
    except (CompilerError, InstallError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    if missed:
        print(f"Targets missed: {missed}.", file=sys.stderr)
    return 1 if missed else 0
