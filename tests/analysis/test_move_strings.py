import subprocess
import sys

import pytest

from host_sim.move_strings import read_line, read_moves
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
    ("line", "why"),
    [("4,4,x,3", "only digits"), ("4 4 five 3", "only digits"), ("1.4 4 2.5 3", "turns")],
)
def test_a_list_is_never_cut_short_or_lengthened_in_silence(line, why):
    with pytest.raises(ValueError, match=why):
        read_line(line)


@pytest.mark.parametrize("line", ["1 2", " 1", "12 12", "4453 67", "4,4,5,3 2", "4 453", "44 5 3"])
def test_a_line_with_two_readings_is_refused(line):
    with pytest.raises(ValueError, match="may be a"):
        read_line(line)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("4 8 4", "move 2 is '8'"),
        ("[3, 3, 0]", "move 3 is '0'"),
        ("d1 d2", "move 1 is 'd'"),
        (" d d e", "move 1 is 'd'"),
        ("44x3", "move 3 is 'x'"),
        (" moves: 4453", "move 1 is 'm'"),
        ("4, 4 and 5", "between moves"),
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
