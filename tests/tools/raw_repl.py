"""Runs on MicroPython's unix port: a Pico's raw REPL and littlefs, for mpremote to talk to.

Arguments: the flash as a file, the flash operation at which the power fails (0 for never), and
a JSON object of what `sys` should say. It also has what main.py prints under `says`, the board's
`id`, and `usb_drive` for a build that shows as one.
"""

import json
import os
import sys
import time

import vfs

BLOCK = 4096
BANNER = b"raw REPL; CTRL-B to exit\r\n>"
read, write = sys.stdin.buffer.read, sys.stdout.buffer.write


class Fields:
    def __init__(self, fields):
        for name, value in fields.items():
            setattr(self, name, value)


class Flash:
    def __init__(self, path, operations_left):
        self.file = open(path, "r+b")
        self.operations_left = operations_left

    def readblocks(self, block, buffer, offset=0):
        self.file.seek(block * BLOCK + offset)
        self.file.readinto(buffer)

    def writeblocks(self, block, data, offset=0):
        self.operations_left -= 1
        self.file.seek(block * BLOCK + offset)
        self.file.write(data if self.operations_left else data[: len(data) // 2])
        if not self.operations_left:
            sys.exit()

    def ioctl(self, request, block):
        if request == 6:
            self.writeblocks(block, b"\xff" * BLOCK, 0)
        return {4: self.file.seek(0, 2) // BLOCK, 5: BLOCK}.get(request, 0)


class Registers:
    def __init__(self, record):
        self.record = record

    def __getitem__(self, address):
        return 1 << 30

    def __setitem__(self, address, value):
        self.record.write("" if value else f"{address:#x} ")


def run_pasted(names):
    write(b"R\x01\xff\xff")
    source = bytearray()
    while (byte := read(1)) != b"\x04":
        source.extend(byte)
    write(b"\x04")
    try:
        exec(bytes(source), names)
    except Exception as error:
        write(f"\x04{type(error).__name__}: {error}\r\n\x04>")
    else:
        write(b"\x04\x04>")


def mount(flash, usb_drive):
    """As the Pico's `_boot.py` and `_boot_fat.py`, which format whatever they cannot mount."""
    kind, options = (vfs.VfsFat, {}) if usb_drive else (vfs.VfsLfs2, {"progsize": 256})
    vfs.umount("/")
    try:
        vfs.mount(kind(flash, **options), "/")
    except OSError:
        kind.mkfs(flash, **options)
        vfs.mount(kind(flash, **options), "/")


def main(flash_path, cut_at, identity):
    flash = Flash(flash_path, int(cut_at) or -1)
    restarts = open(flash_path + ".restarts", "a")
    registers = Registers(open(flash_path + ".stopped", "w"))
    identity = json.loads(identity)
    main_says, board_id = identity.pop("says"), identity.pop("id")
    mount(flash, identity.pop("usb_drive"))
    os.chdir("/")
    sys.modules["sys"] = Fields(
        {"platform": identity.pop("platform"), "implementation": Fields(identity), "path": []}
    )
    sys.modules["machine"] = Fields(
        {"reset": lambda: restarts.write("x"), "mem32": registers, "freq": lambda: 125_000_000}
    )
    sys.modules["machine"].unique_id = board_id.encode
    sys.modules["time"] = Fields(
        {"sleep": lambda seconds: None, "ticks_ms": time.ticks_ms, "ticks_diff": time.ticks_diff}
    )
    sys.path[:] = [""]
    names, last = {}, b""
    while byte := read(1):
        if byte == b"\x01":
            write(BANNER)
        elif byte == b"\x04" and last == b"\x02":
            write(f"MPY: soft reboot\r\n{main_says}\r\n")
        elif byte == b"\x04":
            write(b"OK\r\nMPY: soft reboot\r\n" + BANNER)
        elif byte == b"\x05" and read(2) == b"A\x01":
            run_pasted(names)
        last = byte


main(*sys.argv[1:])
