import re

import pytest

from host_sim import frames
from tests.player import CELEBRATION_MS, YELLOW_WINS, in_the_grid, table


def test_the_movers_disc_appears_above_the_centre_and_stops_at_the_edges(board):
    board.start_two_player_game()
    assert board.picture() == "...Y.... BBBBBBBB" + " .......B" * 6
    board.turn(+9)
    assert board.top_row() == "......Y."
    board.turn(-1)
    assert board.top_row() == ".....Y.."
    board.turn(-9)
    assert board.top_row() == "Y......."
    board.play("1")
    assert board.top_row() == "...R...."


def test_a_disc_falls_through_every_row_within_600_ms(board):
    board.start_two_player_game()
    board.press()
    rows = [p.split().index(next(r for r in p.split() if "Y" in r)) for p in board.pictures(580)]
    assert rows == [0, 2, 3, 4, 5, 6, 7, 7]
    assert board.top_row() == "...R...."


def test_a_full_column_blinks_and_keeps_the_turn(board):
    board.start_two_player_game()
    board.play("444444333333")
    board.press()
    assert board.blinking() == {(3, 0)}
    board.turn(-1)
    assert board.blinking() == {(2, 0)}
    board.turn(-1)
    assert board.changing() == set()
    assert (
        board.picture()
        == """
        .Y......
        BBBBBBBB
        ..RR...B
        ..YY...B
        ..RR...B
        ..YY...B
        ..RR...B
        ..YY...B
    """
    )
    assert "refused: column 4 is full" in board.log()


def test_the_computer_is_seen_to_think_then_slides_and_falls(board):
    board.start_computer_game()
    board.turn(-3)
    board.press()
    seen = board.watch(2000)
    column = int(board.moves()[1]) - 1
    assert len({frame[3] for frame in seen if frame[3][0] and not frame[3][1]}) > 5
    hovered = [frames.letters(frame)[:8].upper().find("R") for frame in seen]
    step = 1 if column >= 3 else -1
    assert list(dict.fromkeys(x for x in hovered if x >= 0)) == list(range(3, column + step, step))
    assert re.search(r"computer: auto, \w+, \d+ nodes, \d+ ms", board.log())


@pytest.mark.parametrize("wait_ms", [0, 450, 700])
@pytest.mark.parametrize(("detents", "column"), [(+2, "6"), (-1, "3"), (+5, "7")])
def test_an_aim_taken_while_the_computer_moves_is_kept(board, wait_ms, detents, column):
    board.start_computer_game()
    board.press()
    board.wait(wait_ms)
    board.turn(detents, detent_ms=20, let_go=False)
    board.wait(20)
    assert board.picture().split()[1].index("W") == int(column) - 1
    board.wait_until_ready()
    board.press()
    assert board.moves()[2] == column


def test_an_aim_taken_while_the_other_players_disc_falls_is_kept(board):
    board.start_two_player_game()
    board.press()
    board.turn(-2, let_go=False)
    board.wait_until_ready()
    assert board.picture().split()[:2] == [".R......", "BBBBBBBB"]


def test_a_seed_repeats_a_game_and_another_varies_it(boards):
    def game(seed):
        board = boards(seed=seed)
        board.start_computer_game()
        board.play("1726")
        return board.moves()

    games = [game(seed) for seed in range(5)]
    assert game(0) == games[0]
    assert len(set(games)) > 1


ENDED = [game for game in table("games.tsv") if game["winning cells"]]


@pytest.mark.parametrize("game", ENDED, ids=lambda game: game["case"])
def test_every_winning_disc_blinks_and_no_other(board, game):
    board.start_two_player_game()
    board.play(game["moves"])
    cells = [cell.split(",") for cell in game["winning cells"].split()]
    board.wait(CELEBRATION_MS)
    expected = {(int(col), int(row) + 2) for row, col in cells}
    assert in_the_grid(board.blinking()) == in_the_grid(board.changing()) == expected
    assert f"result, {game['result']} wins" in board.log()


def test_a_win_dims_the_rest_to_15_percent(board):
    board.start_two_player_game()
    board.play(YELLOW_WINS[:-1])
    yellow, red = board.pixel(0, 7), board.pixel(1, 7)
    board.play(YELLOW_WINS[-1])
    seen = board.watch(1000)
    assert {frame[56] for frame in seen} == {yellow, (0, 0, 0)}
    assert {frame[57] for frame in seen} == {(round(red[0] * 0.15), 0, 0)}


def test_a_draw_blinks_with_nothing_bright(board):
    board.start_two_player_game()
    board.play(next(game["moves"] for game in table("games.tsv") if game["case"] == "draw"))
    assert set("".join(picture[18:] for picture in board.pictures(3000))) == set(".Byr\n")
    assert len(in_the_grid(board.blinking(3000))) == 42
    assert "result, draw" in board.log()


def test_a_double_press_does_not_skip_the_result(board):
    board.start_two_player_game()
    board.play(YELLOW_WINS[:-1])
    board.turn(-3)
    for _ in range(6):
        board.press()
        board.wait(100)
    assert board.state == "game_over"
    board.wait(300)
    board.press()
    assert board.picture() == "........ BBBBBBBB" + " ..Y.R..B" * 6


@pytest.mark.parametrize("before_wrap_ms", [100, 700, 3000, 30_000])
def test_the_clocks_wrap_changes_nothing(boards, before_wrap_ms):
    def story(start_ms):
        board = boards(start_ms=start_ms)
        board.start_two_player_game()
        board.play("4453")
        board.wait(63_000)
        return board.log(), [frame for _, frame in board.frames]

    assert story(2**30 - before_wrap_ms) == story(0)
