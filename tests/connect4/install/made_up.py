"""A small image with MicroPython's tables and none of its code, and a reader for a linked one.

Both follow MicroPython's C source, and share no code with the linker.
"""

import math
import struct

FLASH_AT = 0x10000000
RP2040, RP2350 = 0xE48BFF56, 0xE48BFF59
# The banner, the UF2 family, and where the filesystem starts and its KiB, as each board is built.
BOARDS = {
    "pico": ("Raspberry Pi Pico", RP2040, 0x100A0000, 1408),
    "pico-w": ("Raspberry Pi Pico W", RP2040, 0x1012C000, 848),
    "pico2": ("Raspberry Pi Pico2", RP2350, 0x10100000, 3072),
    "pico2-w": ("Raspberry Pi Pico 2 W", RP2350, 0x10180000, 2560),
    "other": ("Acme Tiny (4 MB)", RP2040, 0x10100000, 3072),
}
TYPES = ("bytes", "complex", "float", "int", "str", "tuple")
# Where the made-up code keeps its pointers to the last pool, the paths and the modules.
POINTERS_AT = FLASH_AT + 0x200
TYPES_AT, ELLIPSIS_AT, FUN_TABLE_AT = FLASH_AT + 0x300, FLASH_AT + 0x380, FLASH_AT + 0x400
FIRST_BLOCK_AT = FLASH_AT + 0x180


def words(*values):
    return struct.pack(f"<{len(values)}I", *(value & 0xFFFFFFFF for value in values))


def djb2(text, mask=0xFF):
    value = 5381
    for byte in text:
        value = (value << 5) + value ^ byte
    return value & mask or 1


class _Flash(bytearray):
    def add(self, data):
        self.extend(bytes(-len(self) % 4) + data)
        return FLASH_AT + len(self) - len(data)

    def set(self, address, data):
        self[address - FLASH_AT : address - FLASH_AT + len(data)] = data


def program(
    board="pico",
    version=(1, 28, 0),
    files_at=None,
    romfs_at=None,
    mpy=4 << 10 | 3 << 8 | 6,
    hash_format="B",
    length_format="B",
    name_shift=3,
    float_format="f",
    maxsize_digits=2,
    saves_code=False,
    frozen=("_boot.py", "neopixel.py"),
    without="",
    boot_items=(),
    extra=b"",
):
    """The flash of a build with these options."""
    banner, family, usual_files_at, kib = BOARDS[board]
    flash = _Flash(b"\x5a" * 0x500 + b"MicroPython\0")

    static = [b"", b"", b"__dir__", *(b"static%d" % number for number in range(3, 180))]
    core = {"__name__", "builtins", "micropython", "asm_thumb", "Ellipsis", *TYPES} - {without}
    pools = [static, sorted(map(str.encode, core)), sorted(map(str.encode, frozen))]
    names, pool = [], 0
    for texts in pools:
        hashes = [djb2(text, 0xFF if hash_format == "B" else 0xFFFF) for text in texts]
        tables = [
            flash.add(struct.pack(f"<{len(texts)}{hash_format}", *hashes)),
            flash.add(struct.pack(f"<{len(texts)}{length_format}", *map(len, texts))),
            *(flash.add(text + b"\0") for text in texts),
        ]
        pool = flash.add(words(pool, bool(names) << 31 | len(names), 10, len(texts), *tables))
        names += texts

    def name(text):
        return names.index(text.encode()) << name_shift | 2

    types = {text: TYPES_AT + 16 * index for index, text in enumerate(TYPES)}
    builtins = {"__name__": name("builtins"), **types, "Ellipsis": ELLIPSIS_AT}
    flash.add(b"".join(words(name(key), value) for key, value in builtins.items()) + words(0))
    flash.add(words(types["float"]) + struct.pack("<" + float_format, math.pi))
    flash.add(words(types["int"], maxsize_digits << 2 | 2, maxsize_digits))
    machine = f"{banner} with {'RP2040' if family == RP2040 else 'RP2350'}".encode()
    release = flash.add(words(types["tuple"], 4, *(n << 1 | 1 for n in version), name("")))
    machine = flash.add(words(types["str"], 0, len(machine), flash.add(machine)))
    flash.add(words(name("micropython"), release, machine, mpy << 1 | 1))
    flash.set(FUN_TABLE_AT, words(6, 14, 30, *[FLASH_AT + 0x101] * 4))

    modules = []
    for path in frozen:
        leaf = flash.add(b"\x08\x02\x01\x51\x63")
        leaf = flash.add(words(2 << 16, leaf, 0, 5, 0)) if saves_code else leaf
        body = flash.add(words(2 << 16, flash.add(b"\x10\x02\x01"), flash.add(words(leaf))))
        own_names = flash.add(struct.pack("<2H", names.index(path.encode()), 7))
        modules.append(flash.add(words(own_names, 0, body)))
    paths = flash.add("\0".join(frozen).encode() + b"\0\0")
    flash.set(POINTERS_AT, words(pool, paths, flash.add(words(*modules))))
    flash.add(extra)

    def device(address, size, flags):
        return flash.add(struct.pack("<H2s4IH", 7, b"MP", 0, address, size, 0, flags))

    entries = [device(files_at or usual_files_at, kib * 1024, 3)]
    entries += [device(romfs_at, 4096, 1)] if romfs_at else []
    end_entry = flash.add(struct.pack("<H2sII", 5, b"RP", 0x68F465DE, 0))
    first = flash.add(words(*entries, end_entry))
    flash.set(FLASH_AT + 0x140, words(0x7188EBF2, first, FLASH_AT + len(flash), 0, 0xE71AA390))
    if family == RP2350:
        last = flash.add(b"")
        items = (0x1FE, *boot_items)
        flash.add(
            words(0xFFFFDED3, *items, len(items) << 8 | 0xFF, FIRST_BLOCK_AT - last, 0xAB123579)
        )
        flash.set(
            FIRST_BLOCK_AT, words(0xFFFFDED3, 0x10210142, 0x1FF, last - FIRST_BLOCK_AT, 0xAB123579)
        )
    flash.set(end_entry + 8, words(FLASH_AT + len(flash)))
    return bytes(flash)


def block(address, number, total, family, payload):
    head = words(0x0A324655, 0x9E5D5157, 0x2000, address, 256, number, total, family)
    return head + payload.ljust(476, b"\0") + words(0x0AB16F30)


def uf2(board="pico", family=None, flash=None, **options):
    """As micropython.org has it: it ends within a sector, and an RP2350's starts with an erase."""
    flash, family = flash or program(board, **options), family or BOARDS[board][1]
    pages = [flash[at : at + 256] for at in range(0, len(flash), 256)]
    blocks = [block(FLASH_AT + 256 * n, n, len(pages), family, p) for n, p in enumerate(pages)]
    erase = b"" if family == RP2040 else block(0x10FFFF00, 0, 2, 0xE48BFF57, b"\xef" * 256)
    return erase + b"".join(blocks)


class Running:
    """Looks things up in a made-up image as MicroPython does, from the pointers in its code."""

    def __init__(self, flash):
        self.flash = flash
        self._pool, paths, modules = self.words(POINTERS_AT, 3)
        paths = flash[paths - FLASH_AT :].split(b"\0\0")[0].decode().split("\0")
        self.modules = dict(zip(paths, self.words(modules, len(paths)), strict=True))

    def read(self, address, count):
        assert FLASH_AT <= address <= FLASH_AT + len(self.flash) - count
        return self.flash[address - FLASH_AT :][:count]

    def words(self, address, count):
        assert address % 4 == 0, "a Cortex-M0+ faults at an unaligned word"
        return struct.unpack(f"<{count}I", self.read(address, 4 * count))

    def pools(self):
        """From the last: its first name's number, whether it is sorted, its names, their hashes."""
        at = self._pool
        while at:
            previous, first, alloc, size, hashes, lengths = self.words(at, 6)
            assert at != self._pool or size >= alloc, "qstr_add would write to flash"
            places = zip(self.words(at + 24, size), self.read(lengths, size), strict=True)
            texts = [self.read(text, length + 1) for text, length in places]
            assert all(text.endswith(b"\0") for text in texts)
            yield first & 0x7FFFFFFF, first >> 31, [t[:-1] for t in texts], self.read(hashes, size)
            at = previous

    def name(self, number):
        return next(texts[number - first] for first, _, texts, _ in self.pools() if number >= first)

    def names_of(self, path, count):
        (table,) = self.words(self.modules[path], 1)
        assert table % 2 == 0
        return [self.name(n) for n in struct.unpack(f"<{count}H", self.read(table, 2 * count))]

    def constants_of(self, path, count):
        return list(map(self.value, self.words(self.words(self.modules[path], 2)[1], count)))

    def function(self, address):
        """Its kind, whether it is a generator, its code's address and the word for its children."""
        first, second = self.read(address, 2)
        if first or second:
            return "bare", bool(first & 0x80 and second & 0x40), address, 0
        head, code, children = self.words(address, 3)
        kind = {2: "bytecode", 3: "native", 4: "viper", 5: "assembler"}[head >> 16 & 0xFF]
        return kind, bool(head >> 24), code, children

    def functions_of(self, path, count):
        body = self.function(self.words(self.modules[path], 3)[2])
        return self.words(body[3], count)

    def value(self, word):
        fixed = {6: None, 14: False, 30: True, ELLIPSIS_AT: ..., FUN_TABLE_AT: "mp_fun_table"}
        if word in fixed:
            return fixed[word]
        if word & 1:
            return struct.unpack("<i", words(word))[0] >> 1
        if word & 7 == 2:
            return self.name(word >> 3).decode()
        kind = TYPES[(self.words(word, 1)[0] - TYPES_AT) // 16]
        if kind == "float":
            return struct.unpack("<f", self.read(word + 4, 4))[0]
        if kind == "complex":
            return complex(*struct.unpack("<2f", self.read(word + 4, 8)))
        if kind == "tuple":
            return tuple(map(self.value, self.words(word + 8, self.words(word + 4, 1)[0])))
        head, size, data = self.words(word + 4, 3)
        if kind == "int":
            assert head >> 1 == size << 1 | 1 and data % 2 == 0
            assert self.read(data + 2 * size - 2, 2) != b"\0\0", "the top digit is never zero"
            return int.from_bytes(self.read(data, 2 * size), "little") * (-1 if head & 1 else 1)
        text = self.read(data, size)
        assert head == djb2(text) and self.read(data + size, 1) == b"\0"
        return text.decode() if kind == "str" else text
