import io
import random
import zlib

import pytest

from host_sim import paths
from host_sim.runtime import Runtime
from tests.positions import analyse, game, move, quiet_position, solve
from tools.book import build, file
from tools.book.check import Reader, is_right
from tools.book.file import FORMAT, PAGE_BYTES
from tools.book.positions import FULL_SIZE, SIZES
from tools.native.engines import native_engine
from tools.native.games import Grid

BOOK = paths.BOOK.read_bytes()
REPLIES = dict(file.replies_in(BOOK))


def flipped(*indexes):
    book = bytearray(BOOK)
    for index in indexes:
        book[index] ^= 1
    return bytes(book)


def written(folder, content):
    (folder / "book.bin").write_bytes(content)
    return folder / "book.bin"


def test_it_is_sound_and_fits_its_blocks():
    assert file.damaged_pages(BOOK) == []
    assert len(BOOK) <= file.MOST_BYTES
    book = Reader(paths.BOOK).book
    assert {size: book.depth(*size) for size in SIZES} == {
        size: recipe.depth for size, recipe in build.RECIPES.items()
    }


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_the_builder_and_the_firmware_agree_on_keys(size):
    for seed in range(30):
        moves = quiet_position(seed, seed % 12, *size).moves
        key = bytearray(8)
        mirrored = FORMAT._write_key(key, moves, len(moves), *size)
        faced = bytes(size.cols - 1 - col for col in moves) if mirrored else moves
        assert size.position(moves) == (key, faced)


def test_the_firmware_finds_replies_and_their_mirror_images_and_nothing_else():
    reader = Reader(paths.BOOK)
    for key, reply in sorted(REPLIES.items())[::5]:
        size, moves = SIZES[key[0]], file.moves_of(key)
        assert reader.reply(size, moves) == reply
        if key[1 : size.cols + 1] != key[size.cols : 0 : -1]:
            mirror = bytes(size.cols - 1 - col for col in moves)
            assert reader.reply(size, mirror) == (size.cols - 1 - reply.column, reply.outcome)
        for _, child in list(size.children(size.position(moves)))[:1]:
            assert reader.reply(size, child.moves) == REPLIES.get(child.key)
    assert reader.book.fault is None


def test_the_referee_agrees_with_a_sample(referee):
    reader = Reader(paths.BOOK)
    for seed in range(100):
        moves = quiet_position(seed, 10 - seed % 4).moves
        assert reader.outcome(FULL_SIZE, moves) == referee.outcome(moves)
    keys = sorted(key for key in REPLIES if key[0] == FULL_SIZE.number)
    for key in random.Random(1).sample(keys, 20):
        assert is_right(referee, file.moves_of(key), REPLIES[key])


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (None, "cannot be read"),
        (b"", "damaged at page 0"),
        (BOOK[:10], "damaged at page 0"),
        (flipped(0), "damaged at page 0"),
        (flipped(4), "version 3"),
        (flipped(6), "damaged at page 0"),
        (bytes(508) + zlib.crc32(bytes(508)).to_bytes(4, "little"), "no header"),
        (BOOK[:PAGE_BYTES], "damaged at page"),
        (flipped(*range(PAGE_BYTES, len(BOOK), PAGE_BYTES)), "damaged at page"),
        (BOOK[:PAGE_BYTES] + BOOK, "damaged at page"),  # each page is sound, but out of place
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_without_a_sound_book_it_plays_on_unproven(tmp_path, content, fault):
    engine = native_engine(tmp_path / "none" if content is None else written(tmp_path, content))
    assert move(engine, Grid(7, 6), "perfect") == 3
    assert (engine.source, engine.outcome) == ("unproven", None)
    assert fault in engine.book_fault


def test_a_damaged_page_costs_only_time(tmp_path, fast):
    damaged = native_engine(written(tmp_path, flipped(*range(PAGE_BYTES, len(BOOK), 1024))))
    sources = set()
    for seed in range(20):
        grid = quiet_position(seed, seed % 4, 5, 4)
        assert analyse(damaged, grid) == analyse(fast, grid)
        assert solve(damaged, grid, use_book=True) == fast.outcome
        sources.add(damaged.source)
    assert sources == {"book", "search"} and "damaged" in damaged.book_fault


def test_a_short_read_is_noticed_though_the_last_read_left_the_rest_of_the_page():
    content = io.BytesIO(BOOK)
    book = Runtime(names={"open": lambda *_: content}).load("firmware.ai.book").Book("book")
    book.open()
    book.choose(b"", 0, 7, 6)
    assert book.result() & FORMAT.WON and book.fault is None
    content.truncate(content.tell() - 1)
    assert book.result() == FORMAT.ABSENT
    assert "damaged at page" in book.fault


def test_a_missing_book_is_no_fault_until_it_is_wanted(tmp_path):
    engine = native_engine(tmp_path / "none")
    move(engine, Grid(7, 6), "easy")
    assert engine.book_fault is None


def test_its_file_is_opened_with_the_engine_and_never_again():
    opened = []
    runtime = Runtime(names={"open": lambda path, _: opened.append(path) or io.BytesIO(BOOK)})
    engine = runtime.load("firmware.ai.engine").Engine("book")
    assert opened == ["book"]
    assert move(engine, Grid(7, 6), "perfect") == 3
    assert (engine.source, opened) == ("book", ["book"])


def test_nothing_is_read_before_its_first_use_and_then_a_page_a_step():
    reads = []

    class Counted:
        def __init__(self, real):
            self.seek = real.seek
            self.readinto = lambda page: reads.append(len(page)) or real.readinto(page)

    with paths.BOOK.open("rb") as real:
        runtime = Runtime(names={"open": lambda *_: Counted(real)})
        engine = runtime.load("firmware.ai.engine").Engine("book")
        engine.start_analysis(game("4453"), 7, 6, 0)
        assert reads == []
        for steps, _ in enumerate(iter(engine.step, True), 1):
            assert len(reads) <= steps
    assert reads == [PAGE_BYTES] * 8 and None not in engine.columns
