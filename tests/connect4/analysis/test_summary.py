import json

from connect4.analysis import review
from connect4.analysis.summary import Summary
from connect4.notation.games import Game

CLUB = """\
Yellow,Red,Moves,Result,Rules
Ann,Bo,4455332
bo ,ANN,44,draw
Ann,=Cy,11223,,three
Ann,Bo,48
"""


def test_each_player_has_a_line(run, tmp_path):
    (file := tmp_path / "club.csv").write_text(CLUB)
    code, lines, error = run("review", "--summary", "--json", "--file", file)
    ann, bo, cy = map(json.loads, lines)
    assert code == 2 and "not three. Only its result counts" in error and "Line 5" in error
    assert [(p["player"], p["games"], p["score"], p["moves"]) for p in (ann, bo, cy)] == [
        ("Ann", 3, 2.5, 5),
        ("Bo", 2, 0.5, 4),
        ("=Cy", 1, 0, 0),
    ]
    lost = [note["move"] for note in review("4455332")["notes"] if note["gave_up"]]
    assert lost == [3, 4] and (ann["kept"], bo["kept"], cy["kept"]) == (0.8, 0.75, None)
    assert [line.split() for line in run("review", "--summary", "--file", file)[1]] == [
        ["player", "games", "score", "kept", "commonest", "fault"],
        ["Ann", "3", "2.5", "80.0%", "slip", "(1)"],
        ["Bo", "2", "0.5", "75.0%", "allowed", "two", "threats", "(1)"],
        ["=Cy", "1", "0", "-", "-"],
    ]


def test_moves_that_were_given_or_not_judged_do_not_count():
    notes = [{"move": 1, "why": "slip"}, {"move": 3, "why": "missed_win"}]
    summary = Summary(with_shares=True)
    game = Game(bytes(7), colour="red", given=2, date="2026-03-01", place="Game 9")
    summary.add(game, {"notes": notes, "leaders": [1, 2, 1, 0, 0, 0, None, 0]})
    red, yellow = summary.players()
    assert (red["player"], red["moves"], red["faults"]) == ("Red", 2, {"missed_win": 1})
    assert red["shares"] == [{"place": "Game 9", "date": "2026-03-01", "kept": 0.5}]
    assert (yellow["moves"], yellow["kept"], yellow["fault"]) == (1, 1, None)
