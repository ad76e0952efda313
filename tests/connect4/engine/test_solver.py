"""Distances, hints and reviews on this computer."""

import threading

import pytest

from connect4.analysis import Position
from connect4.engine import prover, solver
from tests.positions import SIZES, quiet_position, true_score
from tools.bench.solver import as_referee

HARD = "444441111177"


def at(grid):
    return Position(list(grid.moves), grid.cols, grid.rows)


def check_line(position, found):
    line = found["line"]
    end = Position(position.moves + line, position.cols, position.rows)
    winner = {"win": position.turn, "loss": 3 - position.turn, "draw": 0}[found["result"]]
    assert (end.over, end.winner) == (True, winner)
    same = [
        n for n, c in zip(found["plies"], found["columns"], strict=True) if c == found["result"]
    ]
    if winner:
        assert (
            len(line) == found["plies"][line[0]] == (min if winner == position.turn else max)(same)
        )
    assert solver.hint(position) == {
        "column": line[0],
        "proven": True,
        "result": found["result"],
        "plies": found["plies"][line[0]],
    }


@pytest.mark.parametrize(("cols", "rows"), SIZES)
def test_distances_are_those_of_the_plain_rules(cols, rows):
    for left in (1, 2, 3, 8, 9):
        grid = quiet_position(left, cols * rows - left, cols, rows)
        found = solver.analyse(at(grid))
        for col in at(grid).playable:
            score = -true_score(grid.after(col))
            result = "win" if score > 0 else "loss" if score else "draw"
            plies = left + 1 - abs(score) if score else None
            assert (found["columns"][col], found["plies"][col]) == (result, plies)
        check_line(at(grid), found)


@pytest.mark.parametrize("discs", [0, 3, 6, 9, 11, 12, 15, 18, 22])
def test_distances_are_the_referees(referee, discs):
    grid = quiet_position(discs, discs)
    found = solver.analyse(at(grid))
    assert as_referee(found, discs) == referee.scores(grid.moves)
    check_line(at(grid), found)


def test_late_distances_are_the_referees(referee):
    """Here the follow-up rule decides much, and must tell how soon it wins."""
    for seed in range(120):
        grid = quiet_position(seed, 20 + seed % 12)
        found = solver.analyse(at(grid), with_line=False)
        assert as_referee(found, len(grid.moves)) == referee.scores(grid.moves)


@pytest.mark.parametrize("moves", ["747475", "71717", "44553", "12121277665", "4444443333335"])
def test_a_four_on_the_spot_counts_too(referee, moves):
    position = Position(moves)
    found = solver.analyse(position)
    assert as_referee(found, len(moves)) == referee.scores(bytes(position.moves))
    check_line(position, found)


def test_the_line_leads_with_the_quickest_win_and_best_stays():
    found = solver.analyse(Position("412723"))
    assert (found["best"], found["plies"][1:4], found["line"][0]) == (3, [29, 29, 35], 2)


def test_without_the_opening_the_search_gives_the_same(monkeypatch):
    positions = [at(quiet_position(seed, 12 - seed % 2)) for seed in (2, 3, 4)]
    looked_up = [solver.analyse(position, with_line=False) for position in positions]
    monkeypatch.setattr(prover, "opening_file", lambda cols, rows: None)
    assert [solver.analyse(position, with_line=False) for position in positions] == looked_up


@pytest.mark.parametrize("size", [0, 50, 1003])
def test_a_damaged_opening_is_named(monkeypatch, tmp_path, size):
    (tmp_path / "cut.dat").write_bytes(bytes(size))
    monkeypatch.setattr(prover, "opening_file", lambda cols, rows: tmp_path / "cut.dat")
    monkeypatch.setattr(prover, "_idle", [])
    with pytest.raises(OSError, match="cut.dat is damaged"):
        solver.analyse(Position("4453"))


def test_no_answer_depends_on_earlier_ones():
    def limited():
        return solver.analyse(Position(HARD + "6"), 30_000)

    first = limited()
    assert solver.hint(Position(HARD + "6"))["proven"]
    assert limited() == first


def test_at_a_limit_results_come_before_distances():
    found = solver.analyse(Position("", 7, 5), 1000)
    assert "unknown" not in found["columns"] and found["plies"] == [None] * 7
    hint = solver.hint(Position(HARD + "6"), 10)
    assert (hint["proven"], hint["result"], hint["plies"]) == (False, "unknown", None)


@pytest.mark.parametrize("moves", ["57557656766", "132277463361"])
def test_a_hint_keeps_a_win_that_is_hard_to_see(referee, moves):
    position = Position(moves)
    hint, truth = solver.hint(position), referee.scores(bytes(position.moves))
    assert hint["proven"] and truth[hint["column"]] == max(truth.values()) > 0


def test_every_mistake_has_a_better_move_on_any_number_of_cores(referee):
    game = Position("432247674433163737")
    found = solver.report(solver.review(game, threads=3))
    assert found == solver.report(solver.review(game, threads=1))
    assert None not in found["leaders"] and found["deciding"] == 11
    for note in filter(lambda note: note["gave_up"], found["notes"]):
        before = bytes(game.moves[: note["move"] - 1])
        assert referee.outcome_of(before, note["better"]) == referee.outcome(before)


def test_a_review_shows_its_notes_as_they_come():
    counts = []
    game = Position("4444325624633256167321")
    solver.review(game, on_progress=lambda review: counts.append(solver.judged(review)))
    assert counts == sorted(counts) and counts[0] < counts[-1] == 22


@pytest.mark.parametrize(
    ("call", "moves"), [(solver.analyse, "4453"), (solver.hint, "4453"), (solver.review, HARD)]
)
def test_another_thread_can_stop_it(call, moves, monkeypatch):
    monkeypatch.setattr(prover, "opening_file", lambda cols, rows: None)
    stop = threading.Event()
    threading.Timer(0.02, stop.set).start()
    with pytest.raises(solver.Stopped):
        call(Position(moves), 10**12, stop)


def test_a_puzzle_is_judged():
    assert solver.judge_puzzle(Position("44553"), 1)[0] == "right"
    assert solver.judge_puzzle(Position("44551"), 1)[0] == "wrong"
    assert solver.judge_puzzle(Position("4455326"), 0) == ("solved", None)
