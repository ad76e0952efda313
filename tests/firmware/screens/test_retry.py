from tests.firmware.display.test_payoff import against_the_computer
from tests.firmware.screens.test_puzzle import ask_for, drop
from tests.player import SLIP_DECIDES


def retry(board, moves):
    board.start_two_player_game()
    board.play(moves)
    board.wait_until_ready()
    board.choose("game over: retry")
    board.wait_until_ready()


def test_the_deciding_mistake_comes_back_and_a_better_move_plays_on(board):
    retry(board, "1212121")
    assert board.screen()["facts"] == {"move": 6}
    assert board.picture().split()[5:] == ["Y......B", "YR.....B", "YR.....B"]
    for wrong in (1, 4):
        drop(board, wrong)
        assert board.log().endswith("retry: move 6, your move\n")
    assert board.log().count("retry: move 6, wrong") == 2
    ask_for(board, "hint")
    board.press()
    board.wait_until(lambda: board.state == "play")
    assert "retry: move 6, solved" in board.log() and board.moves() == "121211"


def test_a_slip_is_judged_by_the_solver(boards):
    board = boards(settings={"cols": 5, "rows": 4})
    retry(board, SLIP_DECIDES[11])
    before = [int(digit) - 1 for digit in SLIP_DECIDES[11][:10]]
    found = board.call("analyse", before, 4, 5)
    assert board.screen()["facts"] == {"move": 11}
    worse = [
        col for col, each in enumerate(found["columns"]) if each not in (None, found["result"])
    ]
    for column in worse:
        drop(board, column)
    assert board.log().count("wrong") == len(worse) > 1
    drop(board, found["best"])
    assert "solved" in board.log() and board.state == "play"


def test_whoever_beat_the_computer_is_not_offered_it(board):
    against_the_computer(board, "1212121")
    board.wait_until_ready()
    board.turn(+3)
    assert board.screen()["entry"] == "puzzle"
