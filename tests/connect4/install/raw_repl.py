"""Runs on MicroPython's unix port: a Pico's raw REPL and littlefs, for mpremote to talk to.

Arguments: the whole flash as a file, a file for what the board does, and a JSON object with the
board's `id`, what main.py `says`, what it `spoils`, and the flash operation that is `cut_at`.
The image in the flash holds what `sys` should say, and where the files are.
"""

import binascii
import json
import os
import select
import sys
import time

import vfs

BLOCK, FLASH_AT = 4096, 0x10000000
BANNER = b"raw REPL; CTRL-B to exit\r\n>"
# What a bad cable changes in mpremote's commands: a letter of the book, or the start of a read.
SPOILS = {"upload": (b"'book", b"'cook"), "download": (b"r=f.read", b"r=f.read;r(1)")}
read, write = sys.stdin.buffer.read, sys.stdout.buffer.write


class Fields:
    def __init__(self, fields):
        for name, value in fields.items():
            setattr(self, name, value)


class Flash:
    def __init__(self, file, start, size, operations_left):
        self.file, self.start, self.size = file, start, size
        self.operations_left = operations_left

    def bytearray_at(self, address, size):
        self.file.seek(address - FLASH_AT)
        return self.file.read(size)

    def readblocks(self, block, buffer, offset=0):
        self.file.seek(self.start + block * BLOCK + offset)
        self.file.readinto(buffer)

    def writeblocks(self, block, data, offset=0):
        self.operations_left -= 1
        self.file.seek(self.start + block * BLOCK + offset)
        self.file.write(data if self.operations_left else data[: len(data) // 2])
        if not self.operations_left:
            sys.exit()

    def ioctl(self, request, block):
        if request == 6:
            self.writeblocks(block, b"\xff" * BLOCK, 0)
        return {4: self.size // BLOCK, 5: BLOCK}.get(request, 0)


class Registers:
    def __init__(self, record):
        self.record = record

    def __getitem__(self, address):
        return 1 << 30

    def __setitem__(self, address, value):
        self.record.write("" if value else f"{address:#x} ")


def run_pasted(names, spoils):
    write(b"R\x01\xff\xff")
    source = bytearray()
    while (byte := read(1)) != b"\x04":
        source.extend(byte)
    write(b"\x04")
    source = bytes(source).replace(*SPOILS.get(spoils, (b"", b"")))
    try:
        exec(source, names)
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


def provide(name, **fields):
    sys.modules[name] = Fields(fields)


def main(flash_path, events_path, board):
    file, events, board = open(flash_path, "r+b"), open(events_path, "a"), json.loads(board)
    file.seek(BLOCK)
    identity, main_says = json.loads(file.readline()), board["says"]
    flash = Flash(file, *identity["files"], board["cut_at"] or -1)
    if board["cut_at"]:  # a cut in the format must not race with the opening of the port
        computer = select.poll()
        computer.register(sys.stdin, select.POLLIN)
        computer.poll()
    mount(flash, identity["usb_drive"])
    os.chdir("/")
    if "card" in identity:
        vfs.mount(vfs.VfsLfs2(flash, progsize=256), identity["card"], readonly=True)
    provide("sys", platform=identity["platform"], implementation=Fields(identity), path=[])
    provide(
        "machine",
        reset=lambda: events.write("reset "),
        bootloader=lambda: events.write("bootloader "),
        mem32=Registers(events),
        freq=lambda: 125_000_000,
        unique_id=lambda: binascii.unhexlify(board["id"]),
    )
    provide("time", sleep=lambda _: None, ticks_ms=time.ticks_ms, ticks_diff=time.ticks_diff)
    provide("uctypes", bytearray_at=flash.bytearray_at)
    provide("_rp2", Flash=lambda: flash)
    if "uname" in identity:  # as before 1.19
        calls = {name: getattr(os, name) for name in dir(os)}
        provide("os", uname=lambda: Fields({"machine": identity["uname"]}), **calls)
    if "build" in identity:
        provide("connect4_build", ID=identity["build"])
        provide("firmware")
        provide("firmware.app")
    sys.path[:] = [""]
    names, last = {}, b""
    while byte := read(1):
        if byte == b"\x01":
            write(BANNER)
        elif byte == b"\x04" and last == b"\x02":
            write(f"MPY: soft reboot\r\n{main_says}\r\n")
        elif byte == b"\x04":
            events.write("soft-reset ")
            write(b"OK\r\nMPY: soft reboot\r\n" + BANNER)
        elif byte == b"\x05" and read(2) == b"A\x01":
            run_pasted(names, board["spoils"])
        last = byte


main(*sys.argv[1:])
