"""Checked, versioned files. docs/formats.md describes them."""

import json
import os
from binascii import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.console.log import Log

VERSION = 1
_MAGIC = b"connect4"
_MAX_BYTES = 4096
_DAMAGED = "/damaged"
_ENOENT = 2


def exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError as error:
        if error.errno != _ENOENT:
            raise
        return False
    return True


def free_name(before: str, after: str = "") -> str:
    """The first of before1after, before2after... that is not taken."""
    number = 1
    while exists(f"{before}{number}{after}"):
        number += 1
    return f"{before}{number}{after}"


def _make_folder(path: str) -> None:
    if path and not exists(path):
        os.mkdir(path)


def _checksum(body: bytes) -> bytes:
    return f"{crc32(body):08x}".encode()


class Files:
    def __init__(self, log: "Log") -> None:
        self._log = log
        self._untouchable: set[str] = set()
        # After a power cut inside a rename, littlefs hides a neighbouring file until the first
        # call that may write. This is such a call, and writes nothing when all is well.
        try:
            os.remove("/.none")
        except OSError:
            pass

    def names(self, folder: str) -> list[str]:
        """In order."""
        try:
            names = os.listdir(folder)
        except OSError as error:
            if error.errno != _ENOENT:
                self._log.warning(f"{folder} cannot be read: {error}")
            return []
        # littlefs lists them in order, which is the worst case of MicroPython's sort.
        for at in range(1, len(names)):
            if names[at] < names[at - 1]:
                return sorted(names)
        return names

    def read(self, path: str, decode: "Callable[[Any], Any]") -> "Any":
        """`decode` of the file's value, or None where there is none that can be used."""
        try:
            with open(path, "rb") as file:
                # Asking for the most at once would take that much heap for every small file.
                data = file.read(256)
                if len(data) == 256:
                    data += file.read(min(os.stat(path)[6], _MAX_BYTES) - 256)
        except OSError as error:
            if error.errno != _ENOENT:
                self._leave(path, f"cannot be read ({error})")
            return None
        head, _, body = data.partition(b"\n")
        words, body = head.split(), body.rstrip()
        known = len(words) >= 2 and words[0] == _MAGIC and words[1].isdigit()
        if known and int(words[1]) > VERSION:
            self._leave(path, "is from a newer firmware")
            return None
        try:
            if not known or words[1:] != [str(VERSION).encode(), _checksum(body)]:
                raise ValueError("wrong checksum" if data else "empty")
            return decode(json.loads(body))
        except (ValueError, TypeError) as error:
            self._set_aside(path, str(error))
            return None

    def write(self, path: str, value: object) -> None:
        """Replace a file, whole or not at all. Raises OSError."""
        if path in self._untouchable:
            return
        body = json.dumps(value, separators=(",", ":")).encode()
        data = b" ".join((_MAGIC, str(VERSION).encode(), _checksum(body))) + b"\n" + body
        try:
            # Mode "wb" would let a Ctrl-C between open and write commit an empty file.
            file = open(path, "r+b")
        except OSError as error:
            if error.errno != _ENOENT:
                raise
            _make_folder(path.rpartition("/")[0])
            file = open(path, "wb")
        with file:
            padding = file.seek(0, 2) - len(data)
            file.seek(0)
            file.write(data + b" " * padding)

    def remove(self, path: str) -> None:
        if path in self._untouchable:
            return
        try:
            os.remove(path)
        except OSError as error:
            if error.errno != _ENOENT:
                raise

    def _leave(self, path: str, why: str) -> None:
        if path not in self._untouchable:
            self._untouchable.add(path)
            self._log.warning(f"{path} {why}: left untouched")

    def _set_aside(self, path: str, why: str) -> None:
        try:
            _make_folder(_DAMAGED)
            target = free_name(f"{_DAMAGED}/{path[1:].replace('/', '-')}.")
            os.rename(path, target)
        except OSError:
            self._leave(path, f"is damaged ({why})")
        else:
            self._log.warning(f"{path} is damaged ({why}): set aside as {target}")
