import ast
import re
import struct
import subprocess

import pytest

from connect4.install import program
from connect4.install.errors import InstallError
from connect4.install.linker import mpy, objects
from connect4.install.linker.link import link
from tests.connect4.install import made_up
from tests.connect4.install.made_up import FLASH_AT, POINTERS_AT, Running, words

SAMPLE = (
    r"""
VALUES = (
    None, False, True, ..., (), (1, (2, "inner")), "", b"", b"\x00\xff", "tuple",
    "short", "gr\u00fcn",
    "a\x00b", "a string that is too long to become a name", 0, -1, 1073741823, -1073741824,
    1073741824, -1073741825, 4294967296, -0x123456789ABCDEF0123, 0.5, -1.25e3, 2j,
)
def plain(a, b=1): return a
def generator(): yield 1
async def coroutine(a, b, c, d, *, e): pass
def outer():
    def inner(): yield
    return inner
def both():
    yield lambda: 1
def long():
    print(lambda: 1)
"""
    + "    print()\n" * 40
)  # its second byte, a size, has the bit that marks a generator elsewhere
MACHINE_CODE = """
@micropython.viper
def viper(a: int) -> int: return a + 1
@micropython.asm_thumb
def assembler(r0, r1) -> uint: add(r0, r0, r1)
@micropython.native
def native(): yield 1
@micropython.native
def native_outer(): return lambda: 1
"""


def parsed(path, source):
    return mpy.parse(program.compile_module(path, source.encode()))


def linked(source, flash=None):
    return link(flash or made_up.program(), {"a/sample.py": parsed("a/sample.py", source)})


@pytest.fixture
def unix_port(micropython, tmp_path):
    """What MicroPython itself makes of the sample's `.mpy` file."""
    (tmp_path / "sample.mpy").write_bytes(program.compile_module("a/sample.py", SAMPLE.encode()))

    def evaluate(expression):
        command = [micropython, "-c", f"import sample; print(repr({expression}))"]
        return ast.literal_eval(subprocess.check_output(command, cwd=tmp_path).decode())

    return evaluate


def test_constants_are_what_micropython_loads(unix_port):
    (values,) = Running(linked(SAMPLE)).constants_of("a/sample.py", 1)
    assert values[3] is ...
    assert repr(values[:3] + values[4:]) == repr(unix_port("sample.VALUES[:3] + sample.VALUES[4:]"))


def test_generators_are_those_that_micropython_loads(unix_port):
    board = Running(linked(SAMPLE))
    names = ["plain", "generator", "coroutine", "outer", "both", "long"]
    functions = [board.function(at) for at in board.functions_of("a/sample.py", 6)]
    types = unix_port(f"[type(getattr(sample, name)).__name__ for name in {names}]")
    assert [is_generator for _, is_generator, *_ in functions] == [t == "generator" for t in types]
    assert [kind for kind, *_ in functions] == ["bare"] * 3 + ["bytecode"] * 3
    assert board.function(board.words(functions[3][3], 1)[0])[:2] == ("bare", True)


def test_names_hash_as_in_micropython(unix_port):
    texts = [f"name{number}" for number in range(600)] + ["grün"]
    hashes = unix_port(f"[hash(text) for text in {texts}]")  # of two bytes there
    assert any(value & 0xFF == 0 for value in hashes)
    assert [objects.text_hash(t.encode()) for t in texts] == [h & 0xFF or 1 for h in hashes]


def test_a_float_too_large_for_the_board_is_infinite():
    assert Running(linked("x = 1e100")).constants_of("a/sample.py", 1) == [float("inf")]


def test_machine_code_is_aligned_and_keeps_its_signature():
    board, module = Running(linked(MACHINE_CODE)), parsed("a/sample.py", MACHINE_CODE)
    records = board.functions_of("a/sample.py", 4)
    functions = [board.function(at) for at in records]
    kinds = [("viper", False), ("assembler", False), ("native", True), ("native", False)]
    assert [function[:2] for function in functions] == kinds
    for (_, _, code, _), compiled in zip(functions, module.body.children, strict=True):
        assert code % 4 == 0 and board.read(code, len(compiled.code)) == compiled.code
    assert board.words(records[1], 4)[3] == 3 << 8 | 2  # MP_NATIVE_TYPE_UINT, and two arguments
    native, outer = module.body.children[2:]
    assert functions[2][3] == functions[2][2] + native.prelude_at
    assert board.words(functions[3][3], 2)[1] == functions[3][2] + outer.prelude_at
    assert board.constants_of("a/sample.py", 1) == ["mp_fun_table"]


def test_the_whole_firmware_keeps_its_names_and_each_name_has_one_number():
    sources = {path[1:]: data for path, data in program.sources().items() if path.endswith(".py")}
    modules = {path: parsed(path, data.decode()) for path, data in sources.items()}
    board = Running(link(made_up.program(), modules))
    assert list(board.modules) == ["_boot.py", "neopixel.py", *modules]
    (_, is_sorted, texts, hashes), *older = pools = list(board.pools())
    assert (
        is_sorted and texts == sorted(set(texts)) and list(hashes) == list(map(made_up.djb2, texts))
    )
    assert set(texts).isdisjoint(text for pool in older for text in pool[2])
    board.pools = lambda: pools
    for path, module in modules.items():
        names = [board.name(name) if isinstance(name, int) else name for name in module.names]
        assert board.names_of(path, len(names)) == names and names[0] == path.encode()


@pytest.mark.parametrize("board", ["pico", "pico2"])
def test_only_the_three_pointers_change(board):
    stock, start = made_up.program(board), POINTERS_AT - FLASH_AT
    flash = linked("", stock)
    assert flash[:start] == stock[:start] and flash[start + 12 : len(stock)] == stock[start + 12 :]
    assert Running(stock).modules.items() < Running(flash).modules.items()


def test_files_in_the_image_are_left_out():
    stock = made_up.program()
    assert linked("", stock.ljust(0xA0000, b"\xff") + b"littlefs") == linked("", stock)


def test_the_program_may_fill_the_flash_to_the_last_byte():
    def with_bytes(count):
        return linked(f"x = b'{'x' * count}'", made_up.program(files_at=FLASH_AT + 0x4000))

    spare = 0x4000 - len(with_bytes(1000))
    assert len(with_bytes(1000 + spare)) == 0x4000
    with pytest.raises(InstallError, match="reach 4 bytes into its filesystem"):
        with_bytes(1004 + spare)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hash_format": "H"}, "hashes of its names are not of one byte"),
        ({"length_format": "H"}, "lengths of one byte has 0 matches"),
        ({"name_shift": 4}, "object representation A"),
        ({"float_format": "d"}, "floats are not of 32 bits"),
        ({"maxsize_digits": 1}, "digits of 16 bits"),
        ({"saves_code": True}, "sys.settrace"),
        ({"without": "asm_thumb"}, "without `asm_thumb`"),
        ({"mpy": 4 << 10 | 7}, "runs .mpy 7.0, not 6.3"),
        ({"mpy": 4 << 10 | 2 << 8 | 6}, "runs .mpy 6.2, not 6.3"),
        ({"mpy": 3 << 8 | 6}, "no machine code for ARM"),
        ({"frozen": ("_boot.py", "a/sample.py")}, "has its own a/sample.py"),
        ({"extra": words(6, 14, 30, *[FLASH_AT + 1] * 4)}, "machine code has 2 matches"),
        ({"extra": b"Board MSC\0"}, "FAT"),
        ({"romfs_at": FLASH_AT + 0x1000}, "into its filesystem"),
        ({"board": "pico2", "boot_items": (0x0247, 0)}, "has a hash"),
        ({"board": "pico2", "boot_items": (0x024B, 0)}, "has a hash"),
        ({"board": "pico2", "boot_items": (0x2109, *[0] * 32)}, "has a signature"),
        ({"board": "pico2", "boot_items": (0x020A, 0)}, "has a partition table"),
        ({"board": "pico2", "boot_items": (0x0042,)}, "boot ROM are damaged"),
    ],
)
def test_another_kind_of_build_is_refused_by_name(options, message):
    with pytest.raises(InstallError, match=re.escape(message)):
        linked(SAMPLE, made_up.program(**options))


@pytest.mark.parametrize(
    ("at", "message"),
    [
        (FLASH_AT + 0x140, "binary info has 0 matches"),
        (POINTERS_AT, "nothing in it points at its table"),
        (POINTERS_AT + 4, "frozen modules has 0 matches"),
        (POINTERS_AT + 8, "frozen modules has 0 matches"),
    ],
)
def test_an_image_with_a_word_missing_is_refused(at, message):
    flash = bytearray(made_up.program())
    struct.pack_into("<I", flash, at - FLASH_AT, 0)
    with pytest.raises(InstallError, match=message):
        linked("", bytes(flash))


def test_data_after_the_program_is_not_overwritten():
    with pytest.raises(InstallError, match="data between its program and its filesystem"):
        linked("", made_up.program().ljust(0x8000, b"\xff") + b"fonts")


def test_a_linked_image_is_refused():
    with pytest.raises(InstallError, match="MicroPython alone"):
        linked("", linked(""))


@pytest.mark.parametrize("header", [b"M\x07\x00\x1f", b"M\x06\x12\x1f"])
def test_code_from_another_compiler_is_refused(header):
    with pytest.raises(InstallError, match="pip install 'mpy-cross"):
        mpy.parse(header + program.compile_module("a.py", b"")[4:])
