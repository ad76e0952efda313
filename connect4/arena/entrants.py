"""What a player's name on the command line stands for."""

import os
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from connect4.notation.printable import printable
from firmware.ai import LEVELS
from firmware.game.record import AUTO, KNOB

_LEVELS = (*LEVELS, AUTO)


class BadPlayer(Exception):
    """A name or a file gives nothing that can play."""


class Level(NamedTuple):
    name: str
    level: str


class File(NamedTuple):
    name: str
    path: str
    function: str | None


class Program(NamedTuple):
    name: str
    command: list[str]
    folder: str | None = None  # in which it runs, if not in the caller's


class Person(NamedTuple):
    name: str


Entrant = Level | File | Program | Person  # each `name` is fit to print


def entrant(name: str) -> Entrant:
    """A level, `knob`, `FILE.py`, `FILE.py:FUNCTION`, or a command with a path or arguments."""
    if name.lower() in _LEVELS:
        return Level(name, name.lower())
    if name.lower() == KNOB:
        return Person(name)
    path, _, function = name.rpartition(":")
    if not (path and function.isidentifier()):
        path, function = name, None
    if os.path.isfile(path):
        whole = os.path.abspath(path)
        if function is None and Path(path).suffix != ".py" and shutil.which(whole):
            return Program(printable(name), [whole], os.path.dirname(whole))
        return File(printable(name), path, function)
    words = _words(name)
    # A lone word is more likely a misspelt level than a program.
    if len(words) > 1 and shutil.which(words[0]):
        return Program(printable(name), words)
    if len(words) > 1 and Path(path).suffix != ".py":
        raise BadPlayer(f"there is no program '{words[0]}' to run '{name}'")
    raise BadPlayer(f"'{path}' is neither a file nor a level ({', '.join(_LEVELS)})")


def _words(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""  # a backslash is part of a path there
    try:
        return list(lexer)
    except ValueError:  # an open quote
        return [command]
