"""Seeds, cores, openings, tables and grades."""

import itertools
import json
import random
import runpy

import pytest

from connect4.analysis import Position, analyse, match
from connect4.arena.grades import Grader, moves_of
from connect4.arena.matches import Game, Series
from connect4.arena.openings import level_openings
from connect4.arena.results import interval
from connect4.notation.mistakes import in_words
from host_sim.paths import ROOT

CAREFUL = ROOT / "examples" / "careful.py"
LEFTMOST = "def play(position): return position.playable[0]"
RESTLESS = """
    import random

    calls = random.randrange(100)

    def play(position):
        global calls
        calls += random.randrange(3)
        return position.playable[calls % len(position.playable)]
"""


def test_a_seed_gives_the_games_of_one_process_to_bots_with_chance_and_state(play, bot):
    first, second = bot(RESTLESS), bot(RESTLESS, "second.py")
    random.seed(5)
    player, other = (runpy.run_path(str(path))["play"] for path in (first, second))
    expected = [match(player, each, 4, seed=5)["games"] for each in ("easy", other, "beginner")]
    found = play(first, "easy", second, "beginner", "--seed", 5, games=4, jobs=2)
    assert [line["games"] for line in found] == expected


def test_without_a_seed_games_run_side_by_side(play, bot):
    source = """
        import os, pathlib, time

        here = pathlib.Path(__file__).parent
        (here / f"{os.getpid()}.started").touch()

        def play(position):
            while len(list(here.glob("*.started"))) < 2:
                time.sleep(0.01)
            return position.playable[0]
    """
    (found,) = play(bot(source), "beginner", "--move-time", 30, games=5, jobs=2)
    assert found["forfeits"] == []
    assert [game[number % 2] for number, game in enumerate(found["games"])] == ["1"] * 5


def test_openings_are_played_from_both_sides_and_alike_on_any_number_of_cores(play):
    arguments = CAREFUL, "easy", "--openings", "--seed", 1
    (found,) = play(*arguments, games=4)
    assert play(*arguments, games=4, jobs=2) == [found]
    first, second = found["openings"][::2]
    assert found["openings"] == [first, first, second, second] and first != second
    assert all(map(str.startswith, found["games"], found["openings"]))


@pytest.mark.parametrize("size", [(7, 6), (5, 4)])
def test_openings_are_different_draws(size):
    found = list(itertools.islice(level_openings(*size, random.Random(1)), 5))
    assert len({str(each.board) for each in found}) == 5
    assert {analyse(each.moves, *size)["result"] for each in found} == {"draw"}


def test_the_same_games_over_and_over_are_pointed_out(run, bot):
    code, _, error = run("match", bot(LEFTMOST), bot(LEFTMOST), "--seed", 1)
    assert code == 0 and "--openings varies them" in error


def test_auto_starts_as_for_a_newcomer_and_follows_the_results():
    strengths = []

    def reply(moves, cols, rows, level, seed):
        strengths.append(level)
        return len(moves) // 2

    series = Series((lambda position: 6, "auto"), 1, reply)
    for number in (0, 2, 4):
        assert series.play(number, Position()).loser == 1
    assert list(dict.fromkeys(strengths)) == [25, 28, 32]


def test_auto_plays_on_the_command_line_as_in_python(play):
    found = play("auto", "easy", "beginner", "--seed", 2, games=4, jobs=2)
    expected = [match("auto", each, 4, seed=2)["games"] for each in ("easy", "beginner")]
    assert [line["games"] for line in found] == expected


@pytest.mark.parametrize(
    ("score", "games", "expected"),
    [(0.5, 100, (0.404, 0.596)), (1, 20, (0.839, 1)), (0.1, 10, (0.018, 0.404))],
)
def test_the_interval_is_wilsons(score, games, expected):
    assert interval(score, games) == pytest.approx(expected, abs=0.001)


def test_the_released_columns_stay_where_they_were(run):
    _, lines, _ = run("match", "easy", "beginner", "--games", 2, "--seed", 3)
    assert lines == [
        "easy on 7x6, moving first in every other game:",
        "against   games    won  drawn   lost  score  95% interval",
        "beginner      2      2      0      0   100%   34% to 100%",
    ]


def test_a_class_table_ranks_all_and_survives_a_broken_bot(run, bot, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    bot("def play(", "a.py")
    arguments = "--table", "--games", 2, "--seed", 1, "--jobs", 1
    code, lines, error = run("match", "a.py", "beginner", "hard", *arguments)
    assert code == 0 and error.count("SyntaxError") == 1
    assert [" ".join(line.split()) for line in lines[2:]] == [
        "hard 4 4 0 0 100% 51% to 100% 0 2",
        "beginner 4 2 0 2 50% 15% to 85% 0 2",
        "a.py 4 0 0 4 0% 0% to 49% 4 0",
        "",
        "against 1 2 3",
        "1 hard - 100% 100%",
        "2 beginner 0% - 100%",
        "3 a.py 0% 0% -",
    ]


def test_bots_that_cannot_move_are_named_and_win_nothing(run, bot, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    bot("def play(", "a.py")
    bot("import nothing_like_it", "b.py")
    bot("def play(position):\n print('asked')\n return typo", "c.py")
    code, lines, error = run("match", "a.py", "b.py", "c.py", "--table", "--games", 2, "--json")
    before_play = error.split("asked")[0]
    assert code == 0 and "a.py cannot play" in before_play and "b.py cannot play" in before_play
    found = list(map(json.loads, lines))
    assert [pair["both_forfeited"] for pair in found[:3]] == [[0, 1]] * 3
    assert {(each["score"], each["forfeited"], each["won_by_forfeit"]) for each in found[3:]} == {
        (0, 4, 0)
    }


def test_a_grade_agrees_with_the_analysis_of_each_move(play):
    games, found = play("beginner", "easy", "--grade", "--seed", 1, "--size", "5x4", games=4)
    made = []
    for number, game in enumerate(games["games"]):
        for discs in range(number % 2, len(game), 2):
            known = analyse(game[:discs], 5, 4)
            made.append((known["result"], known["columns"][int(game[discs]) - 1]))
    grade = found["grade"]
    assert grade["moves"] == len(made) and grade["unknown"] == 0
    assert grade["lost"] == made.count(("loss", "loss"))
    assert grade["mistakes"] == sum(had != left for had, left in made) > 0
    for worst in grade["worst"]:
        columns = analyse(worst["position"], 5, 4)["columns"]
        assert (columns[worst["better"]], columns[worst["played"]]) == (worst["had"], worst["left"])


def test_the_worst_move_is_the_plainest():
    moves = moves_of([(Game(0, Position(), Position("12121272")), 0)])
    grader = Grader((7, 6), None)
    grader.solve(moves, 1, lambda done, total: None)
    worst = grader.grade(moves)["worst"][0]
    assert (worst["position"], worst["played"], worst["better"]) == ("121212", 6, 0)
    assert (worst["had"], worst["left"], worst["plies"]) == ("win", "loss", 1)


def test_a_mistake_that_can_be_seen_comes_before_a_greater_fall():
    moves = moves_of([(Game(0, Position(), Position("7171315")), 0)])
    grader = Grader((7, 6), None)
    grader.solve(moves, 1, lambda done, total: None)
    first, *others = grader.grade(moves)["worst"]
    assert (first["position"], first["had"], first["depth"]) == ("717131", "draw", 2)
    assert "The other side could then win at once. Column 1 draws." in in_words(first)[1]
    assert ("win", "loss", None) in [(each["had"], each["left"], each["depth"]) for each in others]


def test_the_worst_moves_are_drawn_with_the_better_one(run, bot):
    arguments = "--games", 1, "--grade", "--seed", 1
    _, lines, _ = run("match", bot(LEFTMOST, "[bold]a.py"), "perfect", *arguments)
    assert "[bold]a.py played column 1 on the empty board." in lines[7]
    assert lines[8] == "That turned a win into a loss. Column 4 wins in 41."
    assert lines[14:17] == ["|(Y) .  .  .  .  .  . |", "  1  2  3  4  5  6  7", "           ^"]


@pytest.mark.parametrize("text", ["0", "-1", "nan", "soon"])
def test_a_wrong_move_time_is_named(run, text):
    code, _, error = run("match", "easy", f"--move-time={text}")
    assert code == 2 and "not a time in seconds" in error
