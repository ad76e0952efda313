import random
import subprocess
import sys

import pytest

from connect4.notation.move_strings import read_line, read_moves, write
from firmware.game.variants import PopOut
from host_sim.paths import ROOT
from tests.connect4.notation.writers import NOTATIONS, random_game, written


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
    [" 2", " -2", " +2", " 0", "\t11", "  18", " 0.5", " 2.5", ",2", ";-2", " 900", " {won in 12}"]
    + [" a bad game", " a remark", " won 1-0", " # 1 2", "# note", " (a remark)", " <- mine"]
    + [" Ann v Bo", " round 9", " in 2026", " won on 2026-11-12", " -2 1234 567", " 2 10892 12"]
    + ["\t0\t1234\t0.5", " -3 -3 -2 -4 -2 -3 -3", " 0 1 2 -3 -1000 2 1"],
)
def test_what_follows_the_moves_is_ignored(after):
    assert digits(read_line("4453" + after)) == "4453"


@pytest.mark.parametrize("result", ["1/2-1/2", "½-½", "1-0", "0-1", "*", "1-0 a good game", "-3"])
@pytest.mark.parametrize("moves", ["445", "4 4 5", "4-4-5", "1. 4 4 2. 5", "1. d1 d2 2. e1"])
def test_a_result_is_not_read_as_moves(moves, result):
    assert digits(read_line(f"{moves} {result}")) == "445"


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("1. d1 d2 2. d3 d4 3. c1 b1 {forced?} 4. e1 f1 0-1", "44443256"),
        ("1. d1 d2 2. e1 $2 e2 3. c1 c2 4. b1", "4455332"),
        ("1. d1 {1. a1} 1... d2 (1... c1 2. c2 (2. a1)) 2. e1?! (good) c1 # 3. a1", "4453"),
        ("445566\n11", "44556611"),
        ("445566\r\n1", "4455661"),
        ("44{so far}5!3 # 7\n22", "445322"),
    ],
)
def test_moves_go_on_after_a_comment_or_a_line_break(text, moves):
    assert digits(read_line(text)) == moves


@pytest.mark.parametrize("separator", [",", ", ", " ", ";"])
@pytest.mark.parametrize("result", ["0.5", "1", "-1"])
def test_a_row_of_cells_with_a_result_is_never_its_first_move(separator, result):
    cells = ["1", "-1", *"00000", "-1", "1", *"0" * 33]
    with pytest.raises(ValueError, match="could be a move|42 cells, not 43"):
        read_line(separator.join([*cells, result]))


def test_pops_are_read_under_their_rules():
    for text in ("4433p4", "4 4 3 3 P4", "1. 4 4 2. 3 3 3. p4 *", "44 33 p4"):
        assert write(read_line(text, rules=PopOut), rules=PopOut) == "4433p4"
    assert read_line("10,1,p10", 12, rules=PopOut) == bytes([9, 0, 246])


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_game_is_read_as_itself_or_refused_and_never_as_another(notation):
    chance, read = random.Random(notation), 0
    for _ in range(300):
        moves, zero_based = random_game(chance), chance.random() < 0.2
        text = written(moves, notation, chance, zero_based)
        try:
            found = read_line(text, zero_based=zero_based)
        except ValueError:
            continue
        assert found == moves, text
        read += 1
    assert read > 180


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
        ("45 14 6 0.5", "45146"),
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
        ("1. 4 4 3. 5 5", r"at '3.' \(character 8\): after 44 comes turn 2"),
        ("1. 4 2. 5 5", "after 4 comes turn 1..."),
        ("https://example.org/?game=4453", "no pos="),
        ("http://localhost/analyse?moves=44&cols=5&rows=4", "for 5x4, not 7x6"),
        ("3344066", "If it counts from 0, it is 4455177"),
        ("44x3", "move 3 is 'x3'"),
        ("44p4", "a pop of column 4, which is for the rules pop_out, not classic"),
        (
            "3,ann,bo,4455332",
            r"at '4455332' \(character 10\): it could be a move, yet follows 'ann'",
        ),
        ("3,ann,bo,ddeeccb", "at 'ddeeccb'"),
        ("4" * 201, "no game has more than 200"),
        ("4453 won in 12", "put comments in braces or after #"),
        ("4453 -2 1234 567 1", "at '1234'"),
        ("4453 2 1234 567", "may be a score or more moves"),
        ("4 4 5 3 2 1 4 18", "may be a score or more moves"),
        ("44 12 58", "move 6 is '8'"),
        ("44 -12 33", "at '33'"),
        ("3,ann,bo,4455832", "at '4455832'"),
        ("4453 plan b", "at 'b'"),
        ("1. d1 d2 {oh 2. e1", "braces of a comment do not pair up"),
        ("1. d1 d2 2. e1 (c1)", "may be a variation"),
        ("2. 5 3 3. 4 4", "the turns do not begin at 1"),
        ("{4, 4, 5, 3}", "it has no moves"),
        ("4,4,?,3", "it could be a move"),
        ("4,4,5.3", "5.3 may be a score or more moves"),
        pytest.param("4 " * 5_000_000, "more than 100,000 characters", id="10 MB"),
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
