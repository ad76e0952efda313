"""What follows a game at the knob: its sound, its celebration, the rematch and the score."""

import shutil

import pytest

from tests.player import CELEBRATION_MS, DATA, YELLOW_WINS, table

DRAW = next(game["moves"] for game in table("games.tsv") if game["case"] == "draw")


def end_game(board, moves):
    """The computer's moves too are made for it."""
    board.type(b"\x03")
    board.wait(50)
    columns = [int(digit) - 1 for digit in moves]
    board.send(f"[app.games.play(app.games.find('knob'), col) for col in {columns}]")
    board.send("app.run()")
    board.tones.clear()
    board.wait_until(lambda: board.state == "game_over", 5000)


def against_the_computer(board, moves):
    board.start_computer_game()
    end_game(board, moves)


def back_to_the_menu(board):
    board.wait_until_ready()
    board.press()


def tune(board):
    board.wait(4000)
    return tuple(hz for _, hz in board.tones if hz)


def test_a_first_win_a_win_a_loss_and_a_draw_each_have_their_sound(board):
    heard = set()
    for moves in (YELLOW_WINS, YELLOW_WINS, "12121232", DRAW):
        against_the_computer(board, moves)
        heard.add(tune(board))
        back_to_the_menu(board)
    assert len(heard) == 4 and all(heard)


@pytest.mark.parametrize(("moves", "cheered"), [(YELLOW_WINS, True), ("12121232", False)])
def test_only_a_persons_win_is_celebrated(board, moves, cheered):
    against_the_computer(board, moves)
    assert ({(0, 0), (0, 1)} <= board.changing()) == cheered


def test_a_level_is_beaten_for_the_first_time_only_once(boards):
    board, longer = boards(settings={"level": "easy"}), []
    for _ in range(2):
        against_the_computer(board, YELLOW_WINS)
        board.wait(CELEBRATION_MS + 100)
        longer.append((0, 0) in board.changing())
        board.cut()
    assert longer == [True, False]


def test_in_a_rematch_the_other_side_starts_and_the_score_runs_on(board):
    board.start_two_player_game()
    for starts in ("Y", "R", "Y"):
        assert starts in board.top_row()
        board.play(YELLOW_WINS)
        board.turn(-1)
        score = board.picture(), board.screen()["caption"]
        board.choose("game over: again")
    assert score[1].startswith("Score: yellow 2, red 1.")
    assert (
        score[0]
        == """
        ........
        ........
        YYY...R.
        ..Y..RR.
        YYYWW.R.
        Y.....R.
        YYY..RRR
        ........
    """
    )


def test_a_look_at_a_new_game_does_not_end_the_match(board):
    board.start_two_player_game()
    board.play(YELLOW_WINS)
    board.choose("game over: again")
    board.play(YELLOW_WINS[:2])
    for entry in ("two players", "resume"):
        board.hold()
        board.choose("pause: leave")
        board.choose("menu: " + entry)
    board.play(YELLOW_WINS[2:])
    assert board.screen()["facts"].items() >= {"yellow": 1, "red": 1}.items()


def test_against_the_computer_the_score_has_the_level_and_the_streak(boards):
    board = boards(settings={"level": "medium"})
    for _ in range(2):
        board.cut()
        against_the_computer(board, YELLOW_WINS)
    board.wait_until_ready()
    board.turn(-1)
    assert board.picture().split()[::7] == ["WW......", "GGG....."]


def test_with_alternate_the_computer_starts_every_other_game_across_power_cuts(boards):
    board, starters = boards(settings={"starter": "alternate"}), []
    for _ in range(3):
        board.start_computer_game()
        starters.append(board.call("get_state", "knob")["players"][0]["computer"])
        end_game(board, YELLOW_WINS)
        board.cut()
    assert starters == [False, True, False]


def strength(board, name=None):
    return board.call("get_progress", name)["strength"]


def test_the_knobs_strength_moves_between_games_and_survives_a_power_cut(board):
    first = strength(board)
    against_the_computer(board, YELLOW_WINS)
    board.cut()
    assert strength(board) > first == board.call("get_past_game", 1)["strength"]
    assert strength(board, "Ada") == first
    board.start_computer_game()
    assert board.call("get_state", "knob")["strength"] == strength(board)


def test_a_result_goes_to_the_name_that_the_game_was_started_with(board):
    first = strength(board, "Ada")
    board.call("start_game", "g", ["Ada", "Computer"], 6, 7, "auto")
    board.call("rename_and_drop", "g", ["Bo", None], 1, 0)
    board.call("rename_player", "g", 1, "Cy")
    board.cut()
    while (state := board.call("get_state", "g"))["turn"]:
        if state["turn"] == 1:
            board.call("drop_token", "g", 1, state["board"][0].index(0))
        board.wait(200)
    board.cut()
    assert state["winner"] and board.call("get_state", "g")["rated_name"] == "Ada"
    assert strength(board, "Bo") == strength(board, "Cy") == first != strength(board, "Ada")


def streak(board):
    board.wait_until_ready()
    board.turn(-1)
    return board.picture().split()[0].count("W")


@pytest.mark.parametrize("help", ["hint", "undo"])
def test_a_win_with_help_raises_neither_the_strength_nor_the_streak(board, help):
    first = strength(board)
    board.start_computer_game()
    if help == "undo":
        board.play("4")
    board.call(help, "knob")
    end_game(board, YELLOW_WINS)
    assert board.call("get_past_game", 1)["winner"] == 1
    assert (strength(board), streak(board)) == (first, 0)


def test_the_streak_and_the_beaten_levels_of_an_older_flash_go_on(boards, tmp_path):
    board = boards(flash=shutil.copytree(DATA / "flash_v2_b9bc0e0", tmp_path / "flash"))
    board.call("set_settings", {"level": "easy"})
    against_the_computer(board, YELLOW_WINS)
    board.wait(CELEBRATION_MS + 100)
    assert (0, 0) not in board.changing()  # a first win is celebrated for longer
    assert streak(board) == 5
