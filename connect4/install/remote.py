"""A board's files, reached through mpremote and MicroPython's raw REPL."""

import ast
import contextlib
import errno
import hashlib
import io
import json
import re
import struct
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport

from connect4.install import ports
from connect4.install.boards import RP2040, RP2350_ARM
from connect4.install.errors import InstallError
from connect4.install.image import FLASH_AT
from connect4.install.manifest import INCOMING

BLOCK_BYTES = 4096
_CHUNK_BYTES = 2048  # mpremote's 256 spends most of its time waiting between chunks
_HASHED_BYTES = 32 * 1024
_SILENCE_S = 10
_START_S, _ASK_S = 90, 2  # the first start may move an older version's games
_ASK = json.dumps({"jsonrpc": "2.0", "id": "install", "method": "get_screen"}).encode()

_PREPARE = """
import sys
sys.path[:] = ['.frozen']  # so none of the board's files can stand in for a module
import machine, time, os, binascii, hashlib, uctypes
# A watchdog outlives Ctrl-C and a soft reset, and MicroPython has no call that stops it.
if sys.platform == 'rp2':
    is_rp2350 = 'RP2350' in getattr(sys.implementation, '_machine', '')
    machine.mem32[0x400D8000 if is_rp2350 else 0x40058000] &= ~(1 << 30)
"""
_HELPERS = """
import _rp2
def digest(path):
    hasher, chunk = hashlib.sha256(), memoryview(bytearray(1024))
    with open(path, 'rb') as file:
        while size := file.readinto(chunk):
            hasher.update(chunk[:size])
    return binascii.hexlify(hasher.digest()).decode()
def is_fat():
    try:
        os.stat('/\\x7f')
    except OSError as error:
        return error.args[0] == 22  # FAT refuses this name, and littlefs looks for it
def walk(folders):
    for folder in folders:
        for entry in os.ilistdir(folder or '/'):
            path = folder + '/' + entry[0]
            if entry[1] != 0x4000:
                print(repr((path, (entry[3], digest(path)))))
            elif len(entry) == 4:  # a mounted card has three fields, and no install touches it
                print(repr((path, None)))
                folders.append(path)
"""
_FORMAT = """
import vfs
vfs.umount('/')
vfs.VfsLfs2.mkfs(_rp2.Flash(), progsize=256)
vfs.mount(vfs.VfsLfs2(_rp2.Flash(), progsize=256), '/')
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
        self.version: tuple[int, ...] = transport.eval("tuple(sys.implementation.version[:3])")
        # Before 1.19 only `os` knows.
        self.machine: str = transport.eval(
            "getattr(sys.implementation, '_machine', '') or os.uname().machine"
        )
        self.family = RP2350_ARM if "RP2350" in self.machine else RP2040
        # Of its chip, so it outlasts a change of MicroPython.
        self.id: str = transport.eval("binascii.hexlify(machine.unique_id()).decode()")
        self._is_stopped = True
        self.run(_HELPERS)
        self.is_fat = bool(transport.eval("is_fat()"))
        self.blocks: int = transport.eval("_rp2.Flash().ioctl(4, 0)")  # of the filesystem
        self.files: dict[str, Entry] = {}
        self.folders: set[str] = set()

    def run(self, code: str) -> str:
        """What it prints."""
        return self._transport.exec(code).decode(errors="replace")

    def run_long(self, code: str, silence_s: float) -> tuple[str, str]:
        """What it prints, and the error that ended it if one did."""
        self._is_stopped = False  # if it does not come back, it has restarted by itself
        said, error = self._transport.exec_raw(code, silence_s)
        self._is_stopped = True
        return said.decode(errors="replace"), error.decode(errors="replace")

    def holds(self, data: bytes, address: int = FLASH_AT) -> bool:
        """Whether the flash has these bytes there."""
        for at in range(0, len(data), _HASHED_BYTES):
            part = data[at : at + _HASHED_BYTES]
            flash = f"uctypes.bytearray_at({address + at}, {len(part)})"
            digest = self._transport.eval(f"hashlib.sha256({flash}).digest()")
            if digest != hashlib.sha256(part).digest():
                return False
        return True

    def has_littlefs_at(self, address: int) -> bool:
        """Either of a filesystem's first two blocks can have its name."""
        return any(self.holds(b"littlefs", address + at + 8) for at in (0, BLOCK_BYTES))

    def format(self) -> None:
        self.run(_FORMAT)

    def free_blocks(self) -> int:
        size, total, free = self._transport.eval("os.statvfs('/')[1:4]")
        # littlefs counts some blocks twice, so on a full flash the difference wraps around.
        return free * size // BLOCK_BYTES if 0 <= free <= total else 0

    def scan(self) -> None:
        # After a power cut inside a rename, littlefs lists a folder wrongly until it is next asked
        # to change something, even in vain.
        with contextlib.suppress(OSError):
            self._transport.fs_rmfile(INCOMING)
        try:
            listing = self._transport.exec("walk([''])")
        except TransportExecError as error:
            if "UnicodeError" not in error.error_output:
                raise
            raise InstallError(
                "A file on the board has a name that MicroPython cannot read. Nothing was changed. "
                "Rename it to plain letters on the board's USB drive, and run this again."
            ) from None
        self.files, self.folders = {}, set()
        for line in listing.splitlines():
            path, entry = ast.literal_eval(line.decode())
            if entry is None:
                self.folders.add(path)
            else:
                self.files[path] = Entry(*entry)

    def differing(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """Those that the board lacks, or holds with other contents."""
        return {p: data for p, data in files.items() if self.files.get(p) != Entry.of(data)}

    def blocks_left(self, writes: dict[str, bytes], removals: Iterable[str] = ()) -> int:
        """A cautious guess at what stays free after these changes."""

        def blocks(size: int) -> int:
            is_inlined = size <= 512 and not self.is_fat
            return 0 if is_inlined else -(-size // (BLOCK_BYTES - 16))

        new_folders = {folder for path in writes for folder in _parents(path)} - self.folders
        inlined = sum(len(data) + 64 for data in writes.values() if len(data) <= 512)
        # A folder is a pair of blocks, which is counted twice. A full pair splits, into thin ones.
        needed = 4 + 4 * len(new_folders) + inlined // 700
        needed += sum(blocks(len(data)) for data in writes.values())
        freed = sum(blocks(self.files[path].size) for path in self.files.keys() & removals)
        return self.free_blocks() + freed - needed

    def require_room(self, writes: dict[str, bytes], removals: list[str], lost: int = 0) -> None:
        """Refuse what would not fit once `removals` are gone, and `lost` blocks with them."""
        if (writes or lost > 0) and (short := lost - self.blocks_left(writes, removals)) > 0:
            raise InstallError(
                f"The board's flash is too full, by {short * BLOCK_BYTES // 1024} KiB. "
                "No file was changed. See what is there with `mpremote tree -h`, and remove some."
            )
        self.require_way(writes)

    def require_way(self, paths: Iterable[str]) -> None:
        for path in paths:
            clashes = (self.files.keys() & _parents(path)) | (self.folders & {path})
            if clashes:
                raise InstallError(
                    f"{min(clashes)} on the board is in the way: a file where a folder must go, or "
                    "the reverse. No file was changed. Rename it and run this again."
                )

    def read(self, path: str) -> bytes:
        data = bytes(self._transport.fs_readfile(path, _CHUNK_BYTES))
        if Entry.of(data) != self.files[path]:
            raise InstallError(f"{path} was damaged on its way from the board. Run this again.")
        return data

    def make_folders(self, folders: Iterable[str]) -> None:
        for folder in sorted(set(folders) - self.folders):
            self._transport.fs_mkdir(folder)
            self.folders.add(folder)

    def write(self, path: str, data: bytes) -> None:
        """The file changes whole or not at all, wherever this is cut short."""
        self.make_folders(_parents(path))
        self._transport.fs_writefile(INCOMING, data, _CHUNK_BYTES)
        if self._transport.eval(f"digest({INCOMING!r})") != Entry.of(data).sha256:
            raise InstallError(f"{path} was damaged on its way to the board. Run this again.")
        self.run(f"os.rename({INCOMING!r}, {path!r})")
        self.files[path] = Entry.of(data)

    def rename(self, names: dict[str, str]) -> None:
        """From old to new, in one command, which only a power cut can stop."""
        if names:
            self.run("\n".join(f"os.rename({old!r}, {new!r})" for old, new in names.items()))
            self.scan()

    def remove(self, *paths: str) -> None:
        """Those that are there, in this order."""
        for path in paths:
            if self.files.pop(path, None):
                self._transport.fs_rmfile(path)

    def remove_empty_folders(self, under: Callable[[str], object]) -> None:
        used = {folder for path in self.files for folder in _parents(path)}
        for folder in sorted(self.folders - used, reverse=True):
            if under(folder + "/"):
                self._transport.fs_rmdir(folder)
                self.folders.remove(folder)

    def restart(self) -> None:
        if self._is_stopped:
            self._leave("machine.reset()")

    def enter_boot_rom(self) -> None:
        self._leave("machine.bootloader()")

    def _leave(self, call: str) -> None:
        self._is_stopped = False
        # The pause lets the acknowledgement out before USB goes down.
        self._transport.exec_raw_no_follow(f"time.sleep(0.1)\n{call}")

    def start_game(self) -> tuple[str | None, str]:
        """By a soft reset, which keeps USB up. The screen that it shows, and what it said."""
        self._is_stopped = False
        line = self._transport.serial
        line.timeout, said = 0.05, b""
        line.write(b"\r\x02\x04")
        start = time.monotonic()
        asked, answer = 0, None
        while not answer and (seconds := time.monotonic() - start) < _START_S:
            if seconds > asked * _ASK_S:  # the game reads it once it runs
                line.write(b"\r" + _ASK + b"\r")
                asked += 1
            said += line.read(line.in_waiting or 1)
            answer = re.search(rb'(?m)^{.*"install".*"screen": ?"(\w+)".*\n', said)
            if b">>> " in said.partition(b"soft reboot")[2]:
                break
        said = said.rpartition(b"soft reboot")[2].partition(b">>> ")[0]
        return answer[1].decode() if answer else None, said.decode(errors="replace").strip()


def _parents(path: str) -> list[str]:
    """`/a` and `/a/b` for `/a/b/c`."""
    return [path[:index] for index, char in enumerate(path) if char == "/" and index]


def _interrupt(transport: Any, port: str) -> None:
    transport.serial.timeout = transport.serial.write_timeout = _SILENCE_S
    for _ in range(2):  # a program can swallow one Ctrl-C
        with contextlib.suppress(TransportError), contextlib.redirect_stdout(io.StringIO()):
            # The watchdog may be due at once, and the soft reset's boot.py may start it again.
            for soft_reset in (False, True):
                transport.enter_raw_repl(soft_reset, timeout_overall=_SILENCE_S / 2)
                with contextlib.suppress(TransportExecError):  # a full heap, or CircuitPython
                    transport.exec(_PREPARE)
            return
    raise InstallError(
        f"No MicroPython answers on {port}. Close any program that reads this port, unplug the "
        f"board and try again. If it has no MicroPython: {ports.HOLD_BOOTSEL}"
    )


def _require_pico(transport: Any, port: str) -> None:
    transport.exec("import sys")
    name, platform = transport.eval("(sys.implementation.name, sys.platform)")
    if name != "micropython":
        raise InstallError(
            f"{port} runs {name}, not MicroPython. Copy its files to this computer, since an "
            f"install erases them. Then: {ports.HOLD_BOOTSEL}"
        )
    if platform != "rp2":
        raise InstallError(
            f"This is not a Pico: its MicroPython is for {platform}. "
            "The game needs a Raspberry Pi Pico or Pico 2."
        )


@contextlib.contextmanager
def connect(port: str | None) -> Iterator[Remote]:
    """Stop the board's program for the block, and restart the board after it."""
    port = port or ports.find()
    ports.require_free(port)  # mpremote would drop the reason
    transport = None
    try:
        transport = SerialTransport(port, wait=3)
        _interrupt(transport, port)
        _require_pico(transport, port)
        board = Remote(transport)
        try:
            yield board
        except InstallError:
            board.restart()
            raise
        board.restart()
    except (OSError, TransportError, struct.error) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise InstallError("The board's flash is full. Make room and run this again.") from None
        reason = (str(error).strip() or type(error).__name__).splitlines()[-1]
        raise InstallError(
            f"The board on {port} failed or went away ({reason}). "
            "Plug it in again and run the same command to finish."
        ) from None
    finally:
        if transport:
            with contextlib.suppress(OSError):  # the board may have left already
                transport.serial.close()
