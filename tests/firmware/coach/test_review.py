import random

import pytest

from connect4.engine.search import finish
from connect4.notation.move_strings import read_moves
from host_sim.runtime import load_pure
from tools.native.games import Grid, completing, open_columns, play, win_or_block

Review = load_pure("firmware.coach.review").Review
describe = load_pure("firmware.coach.notes").describe
SIZES = [(cols, rows) for cols in range(4, 8) for rows in range(4, 7)]


def unproven(moves, cols=7, rows=6):
    """A review that has had no answer yet."""
    review = Review(read_moves(moves) if isinstance(moves, str) else moves, cols, rows)
    while not review.scanned:
        review.ask()
    return review


def drive(review, solve):
    questions = []
    while not review.done:
        if question := review.ask():
            questions.append(question)
            review.answer(*solve(*question))
    return questions


def solver(engine, cols=7, rows=6):
    def solve(moves, nodes):
        engine.start_solve(moves, cols, rows, nodes, True)
        finish(engine)
        return engine.outcome, engine.column, engine.source

    return solve


def picture(review, move):
    """The lowest four rows after a move, with a star on each cell of the line."""
    cells, line = Grid(7, 6, review.moves[:move]).cells, review.line(move)
    marks = "".join("*" if at in line else ".YR"[cell] for at, cell in enumerate(cells))
    return " ".join(marks[at : at + 7] for at in range(14, 42, 7))


@pytest.mark.parametrize(
    ("moves", "why", "better", "shown"),
    [
        ("1212123", "missed_win", 0, "*...... *R..... *R..... *RY...."),
        ("121213", "missed_block", 0, "*...... *...... *R..... *RR...."),
        ("113372724", "played_under_four", 4, "....... ....... ****..Y YRYY..Y"),
        ("4455", "allowed_two_threats", 2, "....... ....... ...RR.. .*****."),
    ],
)
def test_a_plain_fault_is_explained_before_any_search(moves, why, better, shown):
    review = unproven(moves)
    note = review.note(len(moves))
    assert (note["why"], note["better"]) == (why, better)
    assert picture(review, len(moves)) == shown


def test_a_child_sees_the_three_reds_that_it_ignored_first(fast):
    review = Review(read_moves("4344545464"), 7, 6)
    drive(review, solver(fast))
    assert review.teaching_order()[0] == 9
    assert (review.note(9)["better"], review.note(9)["why"]) == (3, "missed_block")


@pytest.mark.parametrize(
    ("why", "gave_up", "better", "words"),
    [
        ("missed_win", "win", 2, "missed win, gave up a win; column 3 was better"),
        ("played_under_four", None, 0, "played under four; column 1 was better"),
        ("slip", "draw", None, "slip, gave up a draw"),
    ],
)
def test_a_note_is_put_into_words(why, gave_up, better, words):
    assert describe({"move": 7, "why": why, "gave_up": gave_up, "better": better}) == words


@pytest.mark.parametrize(("slip", "is_telling"), [(10, False), (11, True)])
def test_a_slip_that_decides_the_game_is_telling_only_after_move_10(slip, is_telling):
    review = Review(read_moves("111122226666")[:slip], 7, 6)
    drive(review, lambda moves, nodes: (1 if len(moves) == slip else 0, 3, "search"))
    assert (review.deciding_move(), review.note(slip)["why"]) == (slip, "slip")
    assert [move for move in range(1, slip + 1) if review.is_telling(move)] == [slip] * is_telling


def test_a_plain_fault_is_telling_in_the_opening_too():
    assert unproven("4455").is_telling(4)


def test_nobody_is_blamed_who_faces_two_threats():
    assert unproven("4455317").teaching_order() == [7, 4]


def follow(grid, *columns):
    grid = Grid(grid.cols, grid.rows, grid.moves)
    for col in columns:
        grid.drop(col)
    return grid


def safe_columns(grid):
    return [c for c in open_columns(grid) if not completing(follow(grid, c), 3 - grid.turn)]


def traps(grid, col):
    """The positions that the other side can then reach, from which it cannot be stopped."""
    then = follow(grid, col)
    reached = [follow(then, reply) for reply in safe_columns(then)]
    return [each for each in reached if not each.over and not safe_columns(each)]


def plain_fault(grid, col):
    """The explanation and the columns that avoid it, from the rules alone."""
    if winning := completing(grid, grid.turn):
        return (None, []) if col in winning else ("missed_win", winning)
    safe = safe_columns(grid)
    if safe and col not in safe:
        return "missed_block" if completing(grid, 3 - grid.turn) else "played_under_four", safe
    if safe and any(completing(each, 3 - grid.turn) for each in traps(grid, col)):
        if better := [other for other in safe if not traps(grid, other)]:
            return "allowed_two_threats", better
    return None, []


def casual_game(seed, cols, rows):
    chance = random.Random(seed)
    careful = win_or_block(chance)

    def player(grid):
        return careful(grid) if chance.random() < 0.7 else chance.choice(open_columns(grid))

    return play(player, player, cols, rows).moves


def test_the_explanations_agree_with_the_rules_on_every_size():
    seen = set()
    for seed, (cols, rows) in enumerate(SIZES * 2):
        moves = casual_game(seed, cols, rows)
        review = unproven(moves, cols, rows)
        for move, col in enumerate(moves, 1):
            before = Grid(cols, rows, moves[: move - 1])
            why, better = plain_fault(before, col)
            note = review.note(move)
            assert (note and note["why"]) == why, (cols, rows, moves, move)
            seen.add(why)
            if note:
                assert note["better"] in better or note["gave_up"] and note["better"] is None
                owner = before.turn if why == "missed_win" else 3 - before.turn
                held = [before.cells[cell] for cell in review.line(move)]
                assert set(held) == {0, owner}
                assert len(held) >= (5 if why == "allowed_two_threats" else 4)
    assert len(seen) == 5


@pytest.mark.parametrize("seed", range(6))
def test_with_every_answer_it_finds_every_mistake_and_asks_less_than_all(seed, referee):
    moves = casual_game(seed, 7, 6)
    truth = [referee.outcome(moves[:count]) for count in range(len(moves) + 1)]

    def solve(position, _nodes):
        outcome = referee.outcome(position)
        columns = open_columns(Grid(7, 6, position))
        best = next(c for c in columns if referee.outcome_of(position, c) == outcome)
        return outcome, best, "search"

    review = Review(moves, 7, 6)
    assert len(drive(review, solve)) < len(moves)
    mistakes = [move for move in range(1, len(truth)) if truth[move - 1] > -truth[move]]
    notes = [note for note in map(review.note, review.teaching_order()) if note["gave_up"]]
    assert sorted(note["move"] for note in notes) == mistakes
    assert review.deciding_move() == mistakes[-1]
    for note in notes:
        had = referee.outcome_of(moves[: note["move"] - 1], note["better"])
        assert had == truth[note["move"] - 1] == {"win": 1, "draw": 0}[note["gave_up"]]
    for count, outcome in enumerate(truth):
        assert review.leader(count) == {1: 1 + count % 2, 0: 0, -1: 2 - count % 2}[outcome]


def test_without_proofs_it_says_unknown_and_still_explains():
    review = Review(read_moves("4455"), 7, 6, 50_000)
    questions = drive(review, lambda moves, nodes: (None, 3, "unproven"))
    assert [nodes for _, nodes in questions] == [20_000] * 5 + [50_000] * 5
    assert [review.leader(count) for count in range(5)] == [None] * 5
    assert (review.deciding_move(), review.teaching_order()) == (None, [4])
    assert review.note(4)["gave_up"] is None


@pytest.mark.parametrize(
    ("moves", "answers", "leaders"),
    [
        ("12", {1: (-1, 6)}, [1, 1, 1]),  # a lost position is a win before and after
        ("12", {1: (1, 6)}, [None, 2, None]),  # a win may have been given, and may be given up
        ("12", {1: (1, 1)}, [None, 2, 2]),  # the search's own choice keeps a win
        ("12", {1: (0, 1)}, [None, 0, 0]),  # or a draw
        ("121211", {6: (1, 6)}, [None] * 4 + [1, 1, 1]),  # the only block changes nothing
        ("121211", {5: (1, 0)}, [None] * 5 + [2, 2]),
        ("1212121", {}, [None] * 6 + [1, 1]),  # the last move won
        ("1212123", {}, [None] * 6 + [1, None]),  # a four was there to be made
    ],
)
def test_a_result_tells_about_its_neighbours(moves, answers, leaders):
    review = Review(read_moves(moves), 7, 6)
    drive(review, lambda asked, nodes: (*answers.get(len(asked), (None, 0)), "search"))
    assert [review.leader(count) for count in range(len(leaders))] == leaders


def test_a_guessed_column_is_not_offered_as_better():
    review = Review(read_moves("1"), 7, 6)
    drive(review, lambda moves, nodes: (1, 0, "unproven"))
    assert review.note(1) == {"move": 1, "gave_up": "win", "better": None, "why": "slip"}


def test_a_question_is_repeated_until_it_is_answered():
    review = unproven("4453")
    assert review.ask() == review.ask() == (read_moves("4453"), 20_000)


def test_an_empty_game_has_no_notes(fast):
    review = Review(b"", 4, 4)
    drive(review, solver(fast, 4, 4))
    assert (review.teaching_order(), review.deciding_move(), review.leader(0)) == ([], None, 0)
