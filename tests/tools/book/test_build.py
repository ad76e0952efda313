"""Building and checking the book."""

import pytest

from host_sim import paths
from tests.firmware.ai.test_book import REPLIES, flipped, written
from tests.positions import game, quiet_position, true_score
from tools.book import __main__ as command
from tools.book import build, file
from tools.book.check import Reader, disputes, is_right
from tools.book.file import FORMAT, Contents, Reply
from tools.book.positions import SIZES, Size, Solver
from tools.book.referee import SmallReferee, sign


def small_book(size):
    contents = Contents()
    build.add_size(contents, Solver(size, 16), build.RECIPES[size], lambda line: None)
    return contents


def encoded(contents):
    return file.encode(contents, file.result_pages(contents))


@pytest.mark.parametrize("reply", [(2, 1), (2, 0), (3, -1), (7, 1)])
def test_the_referee_disputes_a_wrong_reply(referee, reply):
    assert not is_right(referee, b"", Reply(*reply))


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_the_builders_solver_and_the_small_referee_agree_with_plain_minimax(size):
    solver, referee = Solver(size, 12), SmallReferee(*size, slot_bits=12)
    for seed in range(4):
        grid = quiet_position(seed, size.cols * size.rows - 7 - seed % 2, *size)
        truth = sign(true_score(grid))
        assert solver.outcome(size.position(grid.moves)) == referee.outcome(grid.moves) == truth


def test_the_solver_goes_on_from_its_notes(tmp_path):
    size = Size(4, 4)
    first = Solver(size, 12, tmp_path)
    results = first.results(2, print)
    first.close()
    notes = (tmp_path / "4x4").read_bytes()
    (tmp_path / "4x4").write_bytes(notes[:-13])  # cut off in the middle of a record
    second = Solver(size, 12, tmp_path)
    assert second.results(2, print) == results
    second.close()
    assert (tmp_path / "4x4").read_bytes() == notes


def test_the_builder_makes_a_size_again():
    """This fails if the search has changed and `make book` has not been run."""
    size = Size(6, 4)
    contents, reader = small_book(size), Reader(paths.BOOK)
    assert contents.replies == {k: reply for k, reply in REPLIES.items() if k[0] == size.number}
    for key, planned in contents.planned.items():
        assert (not reader.bits(size, file.moves_of(key)) & FORMAT.UNPLANNED) == planned


def test_the_check_passes_a_right_book_only(tmp_path, capsys):
    size = Size(4, 4)
    contents = small_book(size)
    assert list(disputes(written(tmp_path, encoded(contents)), size)) == []
    contents.results[size.position(game("12")).key] = 1
    contents.replies[size.position(game("11")).key] = Reply(0, -1)
    assert list(disputes(written(tmp_path, encoded(contents)), size)) == [
        "4x4: the result after '43' is wrong.",
        "4x4: the reply after '44' is wrong.",
    ]
    assert command.main(["--check", "--book", str(written(tmp_path, flipped(5000)))]) == 1
    assert "damaged at page 9" in capsys.readouterr().err
