import random
from functools import partial

import pytest

from host_sim import paths
from host_sim.runtime import Runtime
from tests.ai.positions import game, move
from tools.book import __main__ as command
from tools.book import file
from tools.book.check import wrong_entries
from tools.book.walk import Walk
from tools.native.games import Grid
from tools.native.twin import native_engine

BOOK = paths.BOOK.read_bytes()
REPLIES = dict(file.decode(BOOK))
# MicroPython reads unbuffered. From Python 3.14 on, a buffer would hold the whole book.
Book = Runtime(names={"open": partial(open, buffering=0)}).load("firmware.ai.book").Book


def look_up(book, moves):
    book.find(moves, len(moves))
    while not book.step():
        pass
    return book.column, book.outcome


def flipped(index):
    return BOOK[:index] + bytes([BOOK[index] ^ 1]) + BOOK[index + 1 :]


def test_the_firmware_finds_every_entry_and_its_mirror_image():
    book = Book(str(paths.BOOK))
    for key, reply in REPLIES.items():
        moves = file.moves_of(key)
        assert look_up(book, moves) == reply
        assert look_up(book, bytes(6 - col for col in moves)) == reply.mirrored(key != key[::-1])
    assert look_up(book, game("17"))[0] == -1
    assert book.fault is None


def test_the_referee_agrees_with_a_sample():
    assert wrong_entries(dict(random.Random(1).sample(sorted(REPLIES.items()), 40))) == []


@pytest.mark.parametrize("reply", [(2, 1), (2, 0), (3, -1), (7, 1)])
def test_the_referee_disputes_a_wrong_entry(reply):
    assert wrong_entries({file.key_of(b"")[0]: file.Reply(*reply)})


def test_the_builder_makes_the_first_entries_again():
    early = {key: reply for key, reply in REPLIES.items() if len(file.moves_of(key)) <= 5}
    assert Walk().run(lambda line: None, most_discs=5) == early
    assert file.encode(REPLIES) == BOOK


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (None, "cannot be read"),
        (b"", "no header"),
        (BOOK[:10], "no header"),
        (flipped(0), "no header"),
        (flipped(4), "version 0"),
        (flipped(6), "checksum"),
        (flipped(8), "length"),
        (flipped(12), "checksum"),
        (flipped(len(BOOK) // 2), "checksum"),
        (flipped(len(BOOK) - 1), "checksum"),
        (BOOK[:-8], "length"),
        (BOOK + b"\0", "length"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_without_a_sound_book_it_plays_on_unproven(tmp_path, content, fault):
    path = tmp_path / "book.bin"
    if content is not None:
        path.write_bytes(content)
    engine = native_engine(path)
    assert move(engine, Grid(7, 6), "perfect") == 3
    assert (engine.source, engine.outcome) == ("unproven", None)
    assert engine.nodes < 50_000
    assert fault in engine.book_fault


def test_a_book_cut_short_while_in_use_is_a_fault(tmp_path):
    path = tmp_path / "book.bin"
    path.write_bytes(BOOK)
    book = Book(str(path))
    assert look_up(book, b"") == (3, 1)
    path.write_bytes(BOOK[:100])
    assert look_up(book, game("4"))[0] == -1
    assert "shorter" in book.fault


def test_the_check_command_passes_a_right_book_only(tmp_path, capsys):
    def check(content):
        (tmp_path / "book.bin").write_bytes(content)
        return command.main(["--check", "--book", str(tmp_path / "book.bin")])

    empty_board = file.key_of(b"")[0]
    assert check(file.encode({empty_board: file.Reply(3, 1)})) == 0
    assert check(file.encode({empty_board: file.Reply(0, 1)})) == 1
    assert "column 1 with outcome 1 is wrong" in capsys.readouterr().err
    assert check(flipped(100)) == 1
    assert "damaged" in capsys.readouterr().err
