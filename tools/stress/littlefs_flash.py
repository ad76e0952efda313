"""The firmware's storage on real littlefs with the Pico's geometry, on a chip that loses power."""

import errno
import random
from collections import Counter
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from littlefs import LittleFS, LittleFSError, lfs
from littlefs.context import UserContext

from connect4.install.filesystem import GEOMETRY
from host_sim.runtime import JSON, Runtime

BLOCK = GEOMETRY["block_size"]
BLOCKS = 352
_FLAGS = {"rb": "r", "wb": "w", "r+b": "r+"}


class Chip(UserContext):
    """`before_change` is called ahead of each write or erase, with what half of it would leave."""

    def __init__(self, image: bytes | None = None, blocks: int = BLOCKS) -> None:
        super().__init__(0)
        self.buffer = bytearray(image or b"\xff" * BLOCK * blocks)
        self.erases: Counter[int] = Counter()
        self.before_change: Callable[[int, bytes], None] = lambda at, data: None

    def read(self, cfg: Any, block: int, off: int, size: int) -> bytearray:
        return self.buffer[block * BLOCK + off : block * BLOCK + off + size]

    def prog(self, cfg: Any, block: int, off: int, data: bytes) -> int:
        return self._change(block * BLOCK + off, bytes(data))

    def erase(self, cfg: Any, block: int) -> int:
        self.erases[block] += 1
        return self._change(block * BLOCK, b"\xff" * BLOCK)

    def torn(self, at: int, data: bytes, chance: random.Random) -> bytes:
        """The image if the power fails somewhere within that change."""
        image, done = bytearray(self.buffer), chance.randrange(len(data))
        image[at : at + done] = data[:done]
        image[at + done] = chance.randrange(256)
        return bytes(image)

    def _change(self, at: int, data: bytes) -> int:
        self.before_change(at, data)
        self.buffer[at : at + len(data)] = data
        return 0


def _translated(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except LittleFSError as error:
            raise OSError(-error.code, errno.errorcode.get(-error.code, "")) from None

    return call


class _File:
    """Unbuffered, as MicroPython's are."""

    def __init__(self, fs: Any, path: str, mode: str) -> None:
        self._fs, self._file = fs, _translated(lfs.file_open)(fs, path, _FLAGS[mode])

    def read(self, count: int) -> bytes:
        return _translated(lfs.file_read)(self._fs, self._file, count)

    def write(self, data: bytes) -> int:
        return _translated(lfs.file_write)(self._fs, self._file, data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return _translated(lfs.file_seek)(self._fs, self._file, offset, whence)

    def __enter__(self) -> "_File":
        return self

    def __exit__(self, *_: object) -> None:
        _translated(lfs.file_close)(self._fs, self._file)


def settle(games: Any) -> None:
    """Do what the running firmware does between calls."""
    while games.work():
        pass


class Firmware:
    """The game API and its store, which can be booted on one chip after another."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.store: Any = None
        self._volume: Any = None
        os = SimpleNamespace(
            stat=_translated(lambda path: (0,) * 6 + (self._volume.stat(path).size,)),
            ilistdir=_translated(lambda path: [(name,) for name in self._volume.listdir(path)]),
            rmdir=_translated(lambda path: lfs.remove(self._volume.fs, path)),
            mkdir=_translated(lambda path: lfs.mkdir(self._volume.fs, path)),
            remove=_translated(lambda path: lfs.remove(self._volume.fs, path)),
            rename=_translated(lambda old, new: lfs.rename(self._volume.fs, old, new)),
        )
        self._runtime = Runtime({"os": os, "json": JSON}, {"open": self.open})
        self.GameError = self._runtime.load("firmware.game").GameError

    def open(self, path: str, mode: str) -> _File:
        return _File(self._volume.fs, path, mode)

    def files(self) -> dict[str, bytes]:
        found = {}
        for folder, _, names in self._volume.walk("/"):
            for path in (f"{folder.rstrip('/')}/{name}" for name in names):
                with self.open(path, "rb") as file:
                    found[path] = file.read(self._volume.stat(path).size)
        return found

    def boot(self, chip: Chip, format: bool = False) -> Any:
        """Mounts as MicroPython does, but fails where that would silently reformat."""
        blocks = len(chip.buffer) // BLOCK
        self._volume = LittleFS(chip, mount=False, block_count=blocks, block_cycles=100, **GEOMETRY)
        if format:
            self._volume.format()
        self._volume.mount()
        self.warnings = []
        log = SimpleNamespace(info=str, warning=self.warnings.append)
        self.store = self._runtime.load("firmware.storage.store").FlashStore(log)
        games = self._runtime.load("firmware.screens.knob_games").KnobGames(self.store)
        settle(games)
        return games
