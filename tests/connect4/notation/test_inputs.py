import json

import pytest

from tests.connect4.notation.test_drawn_boards import FORMS

GAMES = ("4453", "12121212", "44")


@pytest.mark.parametrize("command", ["analyse", "review"])
def test_a_bad_input_gives_an_error_in_its_place(run, command):
    alone = [run(command, "--json", moves)[1][0] for moves in ("4453", "44")]
    for given in ({"typed": "4453\n12121212\n44\n"}, {}):
        code, lines, error = run(command, "--json", *([] if given else GAMES), **given)
        assert (code, lines[::2]) == (2, alone)
        assert json.loads(lines[1]) == {"error": error.strip()}
        assert " 2, '12121212': move 8" in error


def test_comments_are_skipped_and_still_counted(run):
    code, lines, error = run("think", "--level", "easy", typed="# my games\n121212\n // two\n8\n4")
    assert (code, lines) == (2, ["1 forced 0"]) and error.startswith("Line 4")


def test_a_file_that_counts_from_0(run):
    assert "--zero-based" in run("solve", typed="3344066")[2]
    assert run("solve", "--zero-based", typed="3344066")[:2] == run("solve", typed="4455177")[:2]
    typed = "0120\n1212\n010102\n"  # any of them could be the row of a board
    assert run("analyse", "--json", "--zero-based", typed=typed) == run(
        "analyse", "--json", "1231", "2323", "121213"
    )


@pytest.mark.parametrize("between", ["\n\n", "\n# next\n", "\n4453\n"])
def test_a_file_may_hold_boards(run, between):
    code, lines, _ = run("analyse", "--json", typed=between.join(FORMS))
    count = len(FORMS) + between.count("4453") * (len(FORMS) - 1)
    assert (code, lines) == (0, run("analyse", "--json", "4453")[1] * count)


def test_a_board_has_no_review(run):
    code, _, error = run("review", FORMS[0])
    assert code == 2 and "in which order" in error
