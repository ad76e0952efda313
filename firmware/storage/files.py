"""Checked, versioned files. docs/formats.md describes them."""

import json
import os
from binascii import crc32

from micropython import const

from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from firmware.system.log import Log

VERSION = 3
_MAX_BYTES = const(4096)
_ENOENT = const(2)


def start_of(path: str, most: int) -> bytes:
    with open(path, "rb") as file:
        size = min(file.seek(0, 2), most)  # `read` would take a buffer of `most`
        file.seek(0)
        return file.read(size)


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


def make_folders(path: str) -> None:
    """Those that the file at `path` needs."""
    end = 0
    while (end := path.find("/", end + 1)) > 0:
        if not exists(path[:end]):
            os.mkdir(path[:end])


def version_of(first_line: bytes) -> int:
    """0 if it is not one of ours."""
    words = first_line[:40].split()
    is_ours = len(words) > 1 and words[0] == b"connect4" and words[1].isdigit()
    return int(words[1]) if is_ours else 0


class Files:
    def __init__(self, log: "Log") -> None:
        self.log = log
        self._untouchable: set[str] = set()
        # After a power cut inside a rename, littlefs hides a neighbouring file until the first
        # call that may write. This is such a call, and writes nothing when all is well.
        self._remove_if_possible("/.none")

    def names(self, folder: str) -> "Iterator[str]":
        """In the order of the alphabet, as littlefs keeps them."""
        try:
            for entry in os.ilistdir(folder):
                yield entry[0]
        except OSError as error:
            if error.errno != _ENOENT:
                self.log.warning(f"{folder} cannot be read: {error}")

    def read(self, path: str, decode: "Callable[[Any], Any]") -> "Any":
        """`decode` of the file's list, or None where there is none that can be used."""
        return self.decoded(path, self.checked_body(path), decode)

    def checked_body(self, path: str) -> bytes | None:
        """The first half of `read`."""
        try:
            head, _, body = start_of(path, _MAX_BYTES).partition(b"\n")
        except OSError as error:
            if error.errno != _ENOENT:
                self.leave(path, f"cannot be read ({error})")
            return None
        if not head and not body:  # the power failed in its very first save
            self._remove_if_possible(path)
            return None
        version, body = version_of(head), body.rstrip()
        if version > VERSION:
            self.leave(path, "is from a newer firmware")
            return None
        if not version or head.split()[2:] != [f"{crc32(body):08x}".encode()]:
            self._set_aside(path, "wrong checksum")
            return None
        return body

    def decoded(self, path: str, body: bytes | None, decode: "Callable[[Any], Any]") -> "Any":
        """The second half."""
        if body is None:
            return None
        try:
            fields = json.loads(body)
            if not isinstance(fields, list):
                raise ValueError("not a list")
            return decode(fields)
        except (ValueError, TypeError, LookupError) as error:
            self._set_aside(path, str(error))
            return None

    def write(self, path: str, value: object) -> None:
        """Replace a file, whole or not at all. Raises OSError."""
        if path in self._untouchable:
            return
        body = to_json(value).encode()
        data = f"connect4 {VERSION} {crc32(body):08x}\n".encode() + body
        with self.open_to_change(path) as file:
            data += b" " * (file.seek(0, 2) - len(data))
            file.seek(0)
            file.write(data)

    def open_to_change(self, path: str) -> "Any":
        try:
            # Mode "wb" would let a Ctrl-C between open and write commit an empty file.
            return open(path, "r+b")
        except OSError as error:
            if error.errno != _ENOENT:
                raise
        try:
            return open(path, "wb")
        except OSError:
            make_folders(path)
            return open(path, "wb")

    def remove(self, path: str) -> None:
        if path in self._untouchable:
            return
        try:
            os.remove(path)
        except OSError as error:
            if error.errno != _ENOENT:
                raise

    def leave(self, path: str, why: str) -> None:
        """Never write or remove this file."""
        if path not in self._untouchable:
            self._untouchable.add(path)
            self.log.warning(f"{path} {why}: left untouched")

    def _remove_if_possible(self, path: str) -> None:
        try:
            os.remove(path)
        except OSError:
            pass

    def _set_aside(self, path: str, why: str) -> None:
        try:
            target = free_name(f"/damaged/{path[1:].replace('/', '-')}.")
            make_folders(target)
            os.rename(path, target)
        except OSError:
            self.leave(path, f"is damaged ({why})")
        else:
            self.log.warning(f"{path} is damaged ({why}): set aside as {target}")
