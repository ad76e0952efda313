"""The Pico's filesystem, kept in a folder.

As in littlefs, a file's new contents take effect whole when it is closed, and a new file exists,
empty, from the moment it is opened. That holds even if this process is killed.
"""

import errno
import io
import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from firmware.game.record import BOT_FOLDER
from host_sim import paths
from host_sim.shim.clock import Clock

_READ_US = 1500
_PROGRAM_US = 4000
_ERASE_US = 45_000
_WRITES_PER_ERASE = 5
_PARTIAL = ".partial"
_LOCK = ".lock"


class Unavailable(Exception):
    """A folder cannot serve as a flash. It says why."""


class Flash:
    def __init__(self, folder: Path, bot: Path | None = None) -> None:
        """Makes the folder and locks it until `close`: two boards would spoil each other's games.

        `bot` is a file elsewhere that serves as /bot.py, with the files beside it.
        """
        import filelock  # only here, so that commands without a board need no package

        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = filelock.FileLock(folder / _LOCK, timeout=0, thread_local=False)
            self._lock.acquire()
        except filelock.Timeout:
            raise Unavailable(f"another game is using {folder}: stop it, or give --flash") from None
        except OSError as error:
            raise Unavailable(f"--flash needs a folder that can be written: {error}") from None
        self.folder = folder
        self.bot = bot
        self.writes = 0
        self.fault: int | None = None  # an errno for every write: ENOSPC is a full flash

    def close(self) -> None:
        self._lock.release()

    def locate(self, path: str) -> Path:
        parts = [part for part in posixpath.normpath("/" + path).split("/") if part]
        if parts[:1] == ["firmware"]:
            return paths.FIRMWARE.joinpath(*parts[1:])
        if parts == ["bot.py"] and self.bot:
            return self.bot
        if parts[:1] == [BOT_FOLDER[1:]] and self.bot:
            return self.bot.parent.joinpath(*parts[1:])
        return self.folder.joinpath(*parts)


class Mount:
    """The flash as one power-up sees it."""

    def __init__(self, flash: Flash, clock: Clock) -> None:
        self._flash = flash
        self._clock = clock

    def open(self, path: str, mode: str = "r") -> Any:
        self._clock.spend(_READ_US)
        target = self._flash.locate(path)
        if mode not in ("r", "rb", "wb", "r+b"):
            raise ValueError(f"the simulator's flash has no mode {mode!r}")
        if mode == "wb":
            if not _call(target.exists):
                self._change(path)
                _call(target.touch)
            return _File(self, path, b"", True)
        data = _call(target.read_bytes)
        if mode == "r":
            return io.StringIO(data.decode())
        return _File(self, path, data, False) if mode == "r+b" else io.BytesIO(data)

    def commit(self, path: str, data: bytes) -> None:
        target = self._change(path)
        partial = target.with_name(_PARTIAL)
        _call(partial.write_bytes, data)
        _call(os.replace, partial, target)

    def os_module(self) -> SimpleNamespace:
        locate = self._flash.locate

        def stat(path: str) -> tuple[int, ...]:
            found = _call(locate(path).stat)
            return (found.st_mode & 0o170000, 0, 0, 0, 0, 0, found.st_size, 0, 0, 0)

        def listdir(path: str = "/") -> list[str]:
            self._clock.spend(_READ_US)
            return sorted(set(_call(os.listdir, locate(path))) - {_PARTIAL, _LOCK})

        def ilistdir(path: str) -> Iterator[tuple[str, int, int]]:
            return iter([(name, stat(f"{path}/{name}")[0], 0) for name in listdir(path)])

        def remove(path: str) -> None:
            stat(path)
            _call(os.remove, self._change(path))

        return SimpleNamespace(
            stat=stat,
            ilistdir=ilistdir,
            remove=remove,
            mkdir=lambda path: _call(os.mkdir, self._change(path)),
            rmdir=lambda path: _call(os.rmdir, self._change(path)),
            rename=lambda old, new: _call(os.replace, locate(old), self._change(new)),
        )

    def _change(self, path: str) -> Path:
        flash, target = self._flash, self._flash.locate(path)
        if not target.is_relative_to(flash.folder) or target == flash.bot:
            raise OSError(errno.EROFS, "EROFS")
        if flash.fault:
            raise OSError(flash.fault, errno.errorcode[flash.fault])
        erases = flash.writes % _WRITES_PER_ERASE == _WRITES_PER_ERASE - 1
        self._clock.spend(_PROGRAM_US + erases * _ERASE_US, interrupts_off=True)
        flash.writes += 1
        return target


class _File:
    def __init__(self, mount: Mount, path: str, data: bytes, changed: bool) -> None:
        self._mount, self._path, self._changed = mount, path, changed
        self._data = io.BytesIO(data)
        self.read, self.seek = self._data.read, self._data.seek

    def write(self, data: bytes) -> int:
        self._changed = True
        return self._data.write(data)

    def close(self) -> None:
        changed, self._changed = self._changed, False
        if changed:
            self._mount.commit(self._path, self._data.getvalue())

    def __enter__(self) -> "_File":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _call(function: Any, *arguments: object) -> Any:
    """MicroPython's errors name no path, and have no subclasses to catch."""
    try:
        return function(*arguments)
    except OSError as error:
        code = error.errno or errno.EIO
        raise OSError(code, errno.errorcode.get(code, "")) from None
