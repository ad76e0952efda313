import json
import re
import subprocess
import sys

import pytest

from connect4.engine import progress
from host_sim import paths

MIDDLE_GAME = "44444433333355"  # two full columns
LOST_BY_A_MISSED_BLOCK = "4344545464"


@pytest.fixture
def slow(monkeypatch):
    """All work counts as long."""
    monkeypatch.setattr(progress, "_FIRST_LINE_AFTER_S", 0)
    monkeypatch.setattr(progress, "_BAR_AFTER_S", 0)


def test_think_answers_each_line(run):
    code, lines, _ = run("think", "--level", "perfect", typed="\n121212 a remark\r\n")
    assert code == 0
    assert lines[0].startswith("4 book ") and lines[1] == "1 forced 0"


def test_think_keeps_to_the_size(run):
    assert run("think", "--level", "easy", "--size", "5x4", typed="545454")[1] == ["5 forced 0"]
    assert "from 1 to 5" in run("think", "--level", "easy", "--size", "5x4", typed="6")[2]


def test_a_seed_repeats_a_run(run):
    runs = [run("think", "--level", "easy", "--seed", n, typed="\n" * 10)[1] for n in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_solve_names_the_result(run):
    typed = "4455\n44553\n14634175776474252656531457253246172213316\n"
    code, lines, _ = run("solve", typed=typed)
    assert (code, [line.split()[0] for line in lines]) == (0, ["win", "loss", "draw"])


@pytest.mark.parametrize("command", ["solve", "analyse --json --max-nodes 100"])
@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("48", "move 2 is '8'"),
        ("4444444", "move 7 cannot be played: the column is full"),
        ("1212121", "the game is over"),
        ("12121212", "move 8 cannot be played: the game is over"),
    ],
)
def test_a_wrong_move_string_is_named(run, command, moves, cause):
    code, lines, error = run(*command.split(), typed=f"4455\n{moves}\n4455\n")
    assert (code, len(lines)) == (2, 1 if command == "solve" else 3)
    assert f"Line 2, '{moves}'" in error and cause in error


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("think --level genius", "perfect"),
        ("analyse --size 6x7", "4 to 7 columns and 4 to 6 rows, not 6x7"),
        ("review --size big", "such as 7x6"),
        ("analyse --max-nodes 0", "from 1 up"),
        ("analyse --max-nodes 1.000", "from 1 up"),
        ("analyse 4 --jsno", "unrecognized arguments: --jsno"),
        ("solve 4453", "unrecognized arguments: 4453"),
        ("match easy genius", "'genius' is neither a file nor a level"),
    ],
)
def test_a_wrong_argument_is_named(run, arguments, cause):
    code, lines, error = run(*arguments.split())
    assert (code, lines) == (2, []) and cause in error


def test_analyse_sends_a_finished_game_to_review(run):
    assert "the game is over; `connect4 review`" in run("analyse", "1212121")[2]


def test_a_missing_book_is_mentioned_once(run, monkeypatch, tmp_path):
    monkeypatch.setattr(paths, "BOOK", tmp_path / "none.bin")
    code, lines, error = run("think", "--level", "perfect", typed="4455\n4455\n")
    assert (code, len(lines), error.count("cannot be read")) == (0, 2, 1)


def test_analyse_agrees_with_the_referee(run, referee):
    games = ["21", "7365", MIDDLE_GAME, "1463417577647425265653145725"]
    code, lines, _ = run("analyse", games[0], "--json", *games[1:])
    names = {1: "win", 0: "draw", -1: "loss"}
    for game, line in zip(games, lines, strict=True):
        moves, found = bytes(int(digit) - 1 for digit in game), json.loads(line)
        assert found["columns"] == [
            names[referee.outcome_of(moves, col)] if moves.count(col) < 6 else None
            for col in range(7)
        ]
        assert found["result"] == found["columns"][found["best"]] == names[referee.outcome(moves)]
        assert (code, list(found)) == (0, ["result", "best", "columns", "plies", "line"])


def test_at_the_limit_it_says_unknown_and_how_to_go_further(run):
    code, (line,), error = run("analyse", "--json", "--max-nodes", "0.1k", "4444411111776")
    found = json.loads(line)
    assert (code, found["result"], found["best"], found["line"]) == (0, "unknown", None, [])
    assert "--max-nodes 1000" in error
    error = run("review", "--json", "--max-nodes", 100, "4444441111117")[2]
    assert "unknown" in error and "--max-nodes 1000" in error


def test_analyse_draws_the_board_for_a_person(run):
    assert run("analyse", "4,1,2,", "7,2,3")[1][-7:-2] == [
        "|   R     Y     R     Y     .     .     R  |",
        "    1     2     3     4     5     6     7",
        "   win   win   win   win   win  draw   win",
        "  in 33 in 29 in 29 in 35 in 31       in 33",
        "Yellow is to move, and wins in 29 with column 2 or 3.",
    ]
    assert "Every move loses; column 7 lasts longest" in run("analyse", "71717")[1][-3]


def test_review_begins_with_what_a_player_can_see(run):
    code, lines, _ = run("review", LOST_BY_A_MISSED_BLOCK)
    first = next(at for at, line in enumerate(lines) if line.startswith("Move"))
    assert lines[first].startswith("Move 9, column 6: Yellow did not block Red's three.")
    assert lines[first + 1 : first + 9] == [
        "| .  .  .  *  .  .  . |",
        "| .  .  . <R> .  .  . |",
        "| .  .  . <R> .  .  . |",
        "| .  .  . <R> .  .  . |",
        "| .  .  .  Y  Y  .  . |",
        "| .  .  R  Y  Y (Y) . |",
        "  1  2  3  4  5  6  7",
        "           ^",
    ]


def test_review_gives_a_program_the_notes(run):
    code, lines, _ = run("review", "--json", typed="4455\n4\n\n")
    notes = [json.loads(line)["notes"] for line in lines]
    assert (code, notes[1:]) == (0, [[]])  # and no answer to the blank line
    assert (notes[0][-1]["move"], notes[0][-1]["why"]) == (4, "allowed_two_threats")


def test_long_work_shows_progress_apart_from_the_answer(run, slow):
    _, lines, error = run("solve", typed="4455\n")
    assert len(lines) == 1 and "connect4 analyse" in error
    assert re.search(r"Solving 4455: [\d,]+ nodes", error)


def test_a_terminal_gets_a_bar(run, slow, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    _, lines, error = run("match", "beginner", "easy", "--games", 2, "--jobs", 1)
    assert "━" in error and "2 of 2 games against easy" in error
    assert lines[-1].split()[:2] == ["easy", "2"]


def test_json_needs_no_library():
    code = (
        "import sys; from connect4.cli import main;"
        "main(['analyse', '--json', '--max-nodes', '1', '4']);"
        "assert not {'rich', 'textual', 'fastapi'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=paths.ROOT).returncode == 0
