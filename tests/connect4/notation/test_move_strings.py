import subprocess
import sys

import pytest

from connect4.notation.move_strings import read_line, read_moves
from host_sim.paths import ROOT


def digits(moves):
    return "".join(str(column + 1) for column in moves)


@pytest.mark.parametrize(
    "typed",
    [
        *[
            "4453",
            " 4453",
            "\t4453 ",
            "\ufeff4453",
            "４４５３",
            "4453.",
            "4453,",
            "'4453'",
            "“4453”",
        ],
        *["4 4 5 3", " 4  4 5  3 ", "4\t4\t5\t3", "4\xa04\xa05\xa03", "44 53", "44, 53"],
        *["4,4,5,3", "4, 4,5, 3,", "4;4;5;3", "4-4-5-3", "4 - 4 - 5 - 3", "4.4.5.3", "4/4/5/3"],
        *["4 -> 4 -> 5 -> 3", "4→4→5→3", "| 4 | 4 | 5 | 3 |", "4-4 5-3", "(4, 4) (5, 3)"],
        *["[4, 4, 5, 3]", "(4 4 5 3)", '["4", "4", "5", "3"]', "1. 4 4 2. 5 3", "1) 4,4 2) 5,3"],
        *["1.4 4 2.5 3", "1. 4 2. 4 3. 5 4. 3", "1. 44 2. 53", "4 (4) 5 (3)", "[[4, 4], [5, 3]]"],
        *["d1 d2 e1 c1", "D1,D2,E1,C1", "d1d2e1c1", "1. d1 d2 2. e1! c1?", "1.d1 d2 2.e1 c1"],
        *["d d e c", "ddec", "https://connect4.gamesolver.org/en/?pos=4453"],
        "http://127.0.0.1:8000/analyse?moves=4453&rows=6&cols=7",
    ],
)
def test_moves_are_read_however_they_are_separated(typed):
    assert digits(read_line(typed)) == digits(read_moves(typed)) == "4453"


@pytest.mark.parametrize(
    "after",
    [" 2", " -2", " +2", " 0", "\t11", "  18", " 0.5", " 2.5", ",2", ";-2", " 3 1234 567", " 900"]
    + [" -5 -5 -2", " a remark", " won in 12", " # 1 2", "# note", " (a remark)", " <- mine"],
)
def test_what_follows_the_moves_is_ignored(after):
    assert digits(read_line("4453" + after)) == "4453"


@pytest.mark.parametrize("result", ["1/2-1/2", "½-½", "1-0", "0-1", "*", "1-0 a good game", "-3"])
@pytest.mark.parametrize("moves", ["445", "4 4 5", "4-4-5", "1. 4 4 2. 5", "1. d1 d2 2. e1"])
def test_a_result_is_not_read_as_moves(moves, result):
    assert digits(read_line(f"{moves} {result}")) == "445"


def test_columns_may_count_from_0():
    for line in ("3340", "[3, 3, 4, 0]", "3 3 4 0", "3340 0", "d1 d2 e1 a1", "?pos=4451"):
        assert digits(read_line(line, zero_based=True)) == "4451"
    with pytest.raises(ValueError, match="from 0 to 6"):
        read_line("37", zero_based=True)


@pytest.mark.parametrize(
    ("line", "moves"),
    [
        *[("", ""), ("  ", ""), (" 0", ""), (" +1", ""), (" the start", ""), ("[]", "")],
        *[(" 4", "4"), ("4 -1", "4"), ("3 0", "3"), ("4 4", "44"), ("1,2", "12"), ("44 1", "44")],
        *[("12 12 12", "121212"), ("121 212", "121212"), ("44 53 6", "44536")],
        *[("4 4 5 3 -2", "4453"), ("4,4,5,3 0", "4453"), ("[4, 4, 5, 3] 2", "4453")],
    ],
)
def test_short_lines_and_lists_with_scores(line, moves):
    assert digits(read_line(line)) == moves


@pytest.mark.parametrize(
    "line",
    ["4,4,x,3", "4 4 five 3", "4, 4 and 5", " moves: 4453", "d1 d2 e", "1. 4 4 2. 5 3 2", "4 4 e1"],
)
def test_a_list_is_never_cut_short_or_lengthened_in_silence(line):
    with pytest.raises(ValueError, match="fits no notation"):
        read_line(line)


@pytest.mark.parametrize(
    "line", ["1 2", " 1", "12 12", "4453 67", "4,4,5,3 2", "44-53 2", "4 453", "44 5 3"]
)
def test_a_line_with_two_readings_is_refused(line):
    with pytest.raises(ValueError, match="may be a"):
        read_line(line)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("4 8 4", "move 2 is '8'"),
        ("[3, 3, 0]", "move 3 is '0'"),
        ("44 58", "move 4 is '8'"),
        ("d1 h1", "move 2 is 'h1', not a column from a to g"),
        ("1. d1 d3", "move 2 is 'd3', but that disc lands in row 2"),
        ("d6 d5", "lands in row 1"),
        ("1. 4 4 3. 5 5", "numbered 1, 3"),
        ("1. 4 2. 5 5", "turn 1 lacks a move"),
        ("https://example.org/?game=4453", "no pos="),
        ("http://localhost/analyse?moves=44&cols=5&rows=4", "for 5x4, not 7x6"),
        ("3344066", "If it counts from 0, it is 4455177"),
        ("44x3", "move 3 is 'x'"),
    ],
)
def test_what_is_no_move_is_named(line, cause):
    with pytest.raises(ValueError, match=cause):
        read_line(line)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_think_reads_a_file_from_another_system(encoding):
    typed = "1 2 1 2 1 2\r 232323\r\n343434 5\n".encode(encoding)
    command = [sys.executable, "-m", "host_sim", "think", "--level", "easy"]
    done = subprocess.run(command, input=typed, capture_output=True, cwd=ROOT)
    assert [line.split()[0] for line in done.stdout.decode().splitlines()] == ["1", "2", "3"]
