import json

import pytest

from tests.connect4.notation.test_drawn_boards import FORMS
from tests.connect4.notation.writers import TAGGED, episode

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


@pytest.mark.parametrize("command", ["analyse", "review"])
def test_a_line_of_10_mb_costs_only_itself(run, command):
    code, lines, error = run(command, "--json", typed="4 " * 5_000_000 + "\n4453\n")
    assert (code, lines[1:]) == (2, run(command, "--json", "4453")[1])
    assert error.startswith("Line 1") and "more than 100,000 characters" in error


@pytest.mark.parametrize(
    "typed", [TAGGED, json.dumps(episode("4455332"), indent=2)], ids=["tags", "json"]
)
def test_tagged_games_and_episodes_are_known_on_standard_input(run, typed):
    code, lines, _ = run("review", "--json", "--max-nodes", 1, typed=typed)
    assert (code, json.loads(lines[0])["players"]) == (0, ["Ann", "Bo"]) and len(lines) <= 2


def test_a_files_games_keep_their_players_date_and_place(run, tmp_path):
    (file := tmp_path / "club.csv").write_text(
        "Date,Yellow,Red,Moves,Rules\n2026-03-01,Ann,[b]\x1bBo,4455\n,A,B,48\n,A,B,44p4,pop_out\n,,,4"
    )
    for command in ("analyse", "review"):
        code, lines, _ = run(command, "--json", "--file", file)
        first, bad, popped, last = map(json.loads, lines)
        assert code == 2 and first == {
            **json.loads(run(command, "--json", "4455")[1][0]),
            **{"game": 1, "place": "Line 2", "players": ["Ann", "[b]\x1bBo"], "date": "2026-03-01"},
        }
        assert bad["error"].startswith("Line 3, '48': move 2 is '8'")
        assert popped["error"].endswith("knows only the classic rules, not pop_out.")
        assert (last["game"], last["players"], last["date"]) == (4, [None, None], None)
    heading = r"Game 1, line 2, Ann (Yellow) against [b]\x1bBo (Red), 2026-03-01"
    assert run("review", "--file", file)[1][0] == heading


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--file nowhere.pgn", "nowhere.pgn: it cannot be read (No such file"),
        ("club.pgn", "goes after --file"),
        ("4453 --file club.pgn", "not both"),
    ],
)
def test_a_file_that_is_given_wrongly_is_named(run, arguments, cause):
    code, _, error = run("review", *arguments.split())
    assert code == 2 and cause in error
