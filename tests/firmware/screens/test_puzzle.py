import pytest

from firmware.game.rules import Grid


def open_puzzles(board):
    board.choose("menu: puzzles")
    board.wait_until_ready()


def drop(board, column):
    board.turn(-7)
    board.turn(column)
    board.press()
    board.wait_until_ready()


@pytest.fixture
def winning_column(board):
    grid = Grid(7, 6, bytes(board.call("get_puzzle", 0)["moves"]))
    (column,) = [column for column in grid.legal() if grid.after(column).winner]
    return column


def test_a_wrong_move_is_shown_to_be_wrong_and_taken_back(board, winning_column):
    open_puzzles(board)
    before = board.picture()
    assert before.split()[-1][-1] == "W"  # the one disc that is allowed
    assert board.screen()["caption"].startswith("Puzzle 1: you are yellow; win with this")
    drop(board, (winning_column + 1) % 7)
    assert "puzzle 1: wrong" in board.log()
    assert board.picture() == before


def test_a_solved_puzzle_stays_solved_and_is_no_game(board, winning_column):
    open_puzzles(board)
    drop(board, winning_column)
    assert board.log().endswith("puzzle 2: your move, discs left: 1\n")
    board.cut()
    open_puzzles(board)
    assert board.screen()["facts"]["number"] == 2
    kept = {"solved": 1, "count": 320, "next": 1, "marks": "01" + "00" * 39}
    assert board.call("get_progress")["puzzles"] == kept
    assert board.call("list_games")["total"] == 0 and board.call("get_totals") == []
    board.hold()
    board.choose("puzzle: leave")
    assert board.state == "menu"


def ask_for(board, help):
    board.hold()
    board.choose(f"{board.state}: {help}")
    board.wait_until_ready()


@pytest.mark.parametrize("index", [0, 100, 319])
def test_hints_alone_solve_a_puzzle(board, index):
    board.type(b"\x03")
    board.send(f"store = app.parts.store; store.progress().player().place = {index}")
    board.send("store.save_progress(); app.run()")
    board.wait_until_ready()
    open_puzzles(board)
    for _ in range(board.screen()["facts"]["discs"]):
        ask_for(board, "hint")
        column = board.screen()["facts"]["hint"]
        assert f"Hint: column {column + 1}" in board.screen()["caption"]
        assert [x for x, _ in board.blinking(700)] == [column] == [board.top_row().index("Y")]
        board.press()
        board.wait_until_ready()
    assert "wrong" not in board.log() and board.call("get_puzzle", index)["solved"]


def test_a_skipped_puzzle_does_not_come_back_next_time(board):
    open_puzzles(board)
    ask_for(board, "skip")
    board.cut()
    open_puzzles(board)
    assert board.screen()["facts"]["number"] == 2
    kept = {"solved": 0, "count": 320, "next": 1, "marks": "00" * 40}
    assert board.call("get_progress")["puzzles"] == kept


def test_the_help_returns_to_the_same_position_and_a_second_long_press_leaves(board):
    open_puzzles(board)
    board.turn(+2)
    before = board.picture()
    ask_for(board, "back")
    assert board.picture() == before
    board.hold()
    board.hold()
    assert board.state == "menu"


def test_an_aim_taken_before_the_puzzle_shows_is_kept(board):
    board.choose("menu: puzzles")
    board.turn(-2)
    board.wait_until_ready()
    assert board.top_row() == ".Y......"


def test_the_service_defends_a_longer_puzzle_to_its_end(board):
    index, played = 100, []
    discs = board.call("get_puzzle", index)["discs"]
    assert discs > 1
    for left in range(discs, 0, -1):
        answers = {}
        for col in range(7):
            if (board.call("get_puzzle", index)["moves"] + played).count(col) < 6:
                answers[col] = board.call("answer_puzzle", index, played + [col])
        good = [col for col in answers if answers[col]["verdict"] != "wrong"]
        assert len(good) == 1 or played
        assert answers[good[0]]["verdict"] == ("solved" if left == 1 else "right")
        played += [good[0], answers[good[0]]["reply"]]
    assert board.call("get_puzzle", index)["solved"]


def solve(board, index, stumbles=False):
    grid = Grid(7, 6, bytes(board.call("get_puzzle", index)["moves"]))
    for column in sorted(grid.legal(), key=lambda column: grid.after(column).over != stumbles)[
        ::-1
    ]:
        if board.call("answer_puzzle", index, [column])["verdict"] == "solved":
            return board.call("get_progress")["puzzles"]["next"]


def test_three_solved_at_once_lead_to_harder_ones_and_three_skipped_lead_back(board):
    assert [solve(board, index) for index in range(3)] == [1, 2, 30]
    board.cut()
    open_puzzles(board)
    assert board.screen()["facts"] == {"number": 31, "discs": 2, "solved": 3}
    for _ in range(3):
        ask_for(board, "skip")
    assert board.screen()["facts"] == {"number": 4, "discs": 1, "solved": 3}


def test_skipping_the_cheers_keeps_the_step_to_harder_ones(board, winning_column):
    assert [solve(board, index) for index in (1, 2)] == [0, 0]
    open_puzzles(board)
    board.turn(winning_column - 3)
    board.press()
    board.wait_until(lambda: board.screen()["entry"] == "solved")
    ask_for(board, "skip")
    assert board.screen()["facts"] == {"number": 31, "discs": 2, "solved": 3}


def test_a_wrong_move_breaks_the_run(board):
    assert [solve(board, index, index == 1) for index in range(5)] == [1, 2, 3, 4, 30]
