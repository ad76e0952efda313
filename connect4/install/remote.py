"""A board's files, reached through mpremote and MicroPython's raw REPL."""

import ast
import contextlib
import hashlib
import io
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from mpremote.transport import TransportError

from connect4.install import ports
from connect4.install.errors import InstallError
from connect4.install.manifest import INCOMING

BLOCK_BYTES = 4096
_CHUNK_BYTES = 2048  # mpremote's 256 spends most of its time waiting between chunks
_SILENCE_S = 10

_HELPERS = """
import binascii, hashlib, os, sys
def digest(path):
    hasher, chunk = hashlib.sha256(), memoryview(bytearray(1024))
    with open(path, 'rb') as file:
        while size := file.readinto(chunk):
            hasher.update(chunk[:size])
    return binascii.hexlify(hasher.digest()).decode()
def walk(folder):
    for entry in os.ilistdir(folder + '/'):
        path = folder + '/' + entry[0]
        if entry[1] == 0x4000:
            print(repr((path, None)))
            walk(path)
        else:
            print(repr((path, (entry[3], digest(path)))))
"""


class Entry(NamedTuple):
    size: int
    sha256: str

    @classmethod
    def of(cls, data: bytes) -> "Entry":
        return cls(len(data), hashlib.sha256(data).hexdigest())


class Remote:
    """A stopped board. `files` and `folders` follow the changes made through it."""

    def __init__(self, transport: Any) -> None:
        self._transport = transport
        transport.exec("import sys")
        self.name: str = transport.eval("sys.implementation.name")
        self.version: tuple[int, ...] = transport.eval("tuple(sys.implementation.version[:3])")
        self.platform: str = transport.eval("sys.platform")
        self.mpy: int = transport.eval("getattr(sys.implementation, '_mpy', 0)")
        self.files: dict[str, Entry] = {}
        self.folders: set[str] = set()

    def scan(self) -> None:
        self._transport.exec(_HELPERS)
        # After a power cut inside a rename, littlefs lists a folder wrongly until it is next asked
        # to change something, even in vain.
        with contextlib.suppress(FileNotFoundError):
            self._transport.fs_rmfile(INCOMING)
        for line in self._transport.exec("walk('')").splitlines():
            path, entry = ast.literal_eval(line.decode())
            if entry is None:
                self.folders.add(path)
            else:
                self.files[path] = Entry(*entry)

    def differing(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """Those that the board lacks, or holds with other contents."""
        return {p: data for p, data in files.items() if self.files.get(p) != Entry.of(data)}

    def require_room(self, writes: dict[str, bytes], removals: list[str]) -> None:
        """Refuse, before anything changes, what would not fit once `removals` are gone."""

        def blocks(size: int) -> int:
            return -(-size // (BLOCK_BYTES - 16)) if size > 512 else 0  # small ones are inlined

        new_folders = {folder for path in writes for folder in _parents(path)} - self.folders
        needed = sum(blocks(len(data)) for data in writes.values()) + 2 * len(new_folders)
        needed += 4 + sum(len(data) + 64 for data in writes.values() if len(data) <= 512) // 1024
        free = self._transport.eval("os.statvfs('/')[3]")
        free += sum(blocks(self.files[path].size) for path in removals)
        if writes and needed > free:
            raise InstallError(
                f"The board's flash is too full, by {(needed - free) * BLOCK_BYTES // 1024} KiB. "
                "Nothing was changed. See what is there with `mpremote tree -h`, and remove some."
            )
        clashes = [p for p in new_folders if p in self.files] + [*self.folders.intersection(writes)]
        if clashes:
            raise InstallError(
                f"{clashes[0]} on the board is in the way: a file where a folder must go, or the "
                "reverse. Nothing was changed. Rename it and run this again."
            )

    def read(self, path: str) -> bytes:
        data = bytes(self._transport.fs_readfile(path, chunk_size=_CHUNK_BYTES))
        if Entry.of(data) != self.files[path]:
            raise InstallError(f"{path} was damaged on its way from the board. Run this again.")
        return data

    def write(self, path: str, data: bytes) -> None:
        """The file changes whole or not at all, wherever this is cut short."""
        for folder in _parents(path):
            if folder not in self.folders:
                self._transport.fs_mkdir(folder)
                self.folders.add(folder)
        self._transport.fs_writefile(INCOMING, data, chunk_size=_CHUNK_BYTES)
        self.files[INCOMING] = Entry.of(data)
        if self._transport.eval(f"digest({INCOMING!r})") != self.files[INCOMING].sha256:
            raise InstallError(f"{path} was damaged on its way to the board. Run this again.")
        self.rename(INCOMING, path)

    def rename(self, old: str, new: str) -> None:
        self._transport.exec(f"os.rename({old!r}, {new!r})")
        self.files[new] = self.files.pop(old)

    def remove(self, path: str) -> None:
        self._transport.fs_rmfile(path)
        del self.files[path]

    def remove_empty_folders(self, under: str) -> None:
        used = {folder for path in self.files for folder in _parents(path)}
        for folder in sorted(self.folders - used, reverse=True):
            if folder.startswith(under):
                self._transport.fs_rmdir(folder)
                self.folders.remove(folder)

    def restart(self) -> None:
        # The pause lets the acknowledgement out before USB goes down.
        self._transport.exec_raw_no_follow("import machine,time\ntime.sleep(0.1)\nmachine.reset()")


def _parents(path: str) -> list[str]:
    """`/a` and `/a/b` for `/a/b/c`."""
    return [path[:index] for index, char in enumerate(path) if char == "/" and index]


def _interrupt(transport: Any, port: str) -> None:
    transport.serial.timeout = transport.serial.write_timeout = _SILENCE_S
    for _ in range(2):  # a program can swallow one Ctrl-C
        with contextlib.suppress(TransportError), contextlib.redirect_stdout(io.StringIO()):
            transport.enter_raw_repl(timeout_overall=_SILENCE_S / 2)
            return
    raise InstallError(
        f"No MicroPython answers on {port}. Close any program that reads this port, unplug the "
        f"board and try again. If it has no MicroPython: {ports.GET_MICROPYTHON}"
    )


@contextlib.contextmanager
def connect(port: str | None) -> Iterator[Remote]:
    """Stop the board's program for the block, and restart the board after it."""
    port = port or ports.find()
    transport = ports.open_port(port)
    try:
        _interrupt(transport, port)
        board = Remote(transport)
        if board.name != "micropython":
            raise InstallError(
                f"{port} runs {board.name}, not MicroPython. {ports.GET_MICROPYTHON}"
            )
        try:
            yield board
        except InstallError:
            board.restart()
            raise
        board.restart()
    except (OSError, TransportError, struct.error) as error:
        reason = (str(error).strip() or type(error).__name__).splitlines()[-1]
        if getattr(error, "errno", None) == 28 or reason.startswith("OSError: 28"):
            raise InstallError("The board's flash is full. Make room and run this again.") from None
        raise InstallError(
            f"The board on {port} failed or went away ({reason}). "
            "Plug it in again and run the same command to finish."
        ) from None
    finally:
        with contextlib.suppress(OSError):
            transport.serial.close()
