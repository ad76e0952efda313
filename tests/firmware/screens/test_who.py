import pytest

from tests.firmware.screens.test_puzzle import solve
from tests.player import YELLOW_WINS, Refused


def pick(board, creature):
    board.choose("menu: who plays")
    board.choose("who: " + creature)


def win(board, id="knob"):
    """The computer is made to lose."""
    board.wait(100)
    games = board.chip.app.games
    for digit in YELLOW_WINS:
        games.play(games.find(id), int(digit) - 1)
    board.wait(3000)


def players(board, *keys):
    return {p["creature"]: tuple(p[key] for key in keys) for p in board.call("get_players")}


def test_each_keeps_their_own_strength_streak_cups_and_puzzles(board):
    board.press()
    win(board)
    solve(board, 0)
    board.cut()
    pick(board, "frog")
    board.press()
    assert (board.state, board.screen()["entry"]) == ("who", "frog")
    board.press()
    assert board.call("get_state", "knob")["strength"] == 25
    win(board)
    board.choose("game over: again")
    board.play("1")
    board.cut()
    assert players(board, "strength", "streak", "cups", "puzzles", "at_knob") == {
        "cat": (28, 1, ["beginner"], 1, False),
        "frog": (28, 1, ["beginner"], 0, True),
    }
    assert '2. id "knob": "Frog" v "Computer"' in board.ask("history")
    board.choose("menu: puzzles")
    board.choose("who: cat")
    assert board.screen()["facts"]["number"] == 2


def test_a_creature_that_was_only_tried_leaves_the_set_asking_nothing(board):
    solve(board, 0)
    pick(board, "crab")
    pick(board, "cat")
    board.press()
    assert board.state == "play"
    assert board.call("get_state", "knob")["players"][0] == {
        "name": "Yellow",
        "colour": "yellow",
        "computer": False,
    }


def test_two_players_are_asked_for_and_keep_their_score_when_they_change_colours(board):
    board.call("name_player", "duck", "Zoë")
    for yellow, red, score in (("duck", "cat", (1, 0)), ("cat", "duck", (1, 1))):
        board.start_two_player_game()
        board.choose("who: " + yellow)
        assert board.screen()["caption"].startswith("Who plays red?")
        board.choose("who: " + red)
        win(board)
        match = board.call("get_progress")["match"]
        assert (match["yellow"], match["red"]) == score
        board.cut()
    seats = board.call("get_past_game", 1)["players"]
    assert [(seat["name"], seat["creature"]) for seat in seats] == [("Zoë", "duck"), ("Cat", "cat")]


def test_a_name_in_the_api_is_the_same_player_as_at_the_knob(board):
    for id, name in enumerate(["Émile", "émile"]):
        board.call("start_game", str(id), [name, "Bo"], 6, 7, "auto")
        win(board, str(id))
    assert board.call("get_progress", "E\u0301mile")["strength"] == 32
    board.call("name_player", "fish", "ÉMILE")
    with pytest.raises(Refused, match="the fish has that name"):
        board.call("name_player", "cat", " émile")
    with pytest.raises(Refused, match="more than spaces"):
        board.call("name_player", "cat", "  ")
    board.call("start_game", "2", ["E\u0301mile", "Bo"], 6, 7, "auto")
    win(board, "2")
    board.cut()
    assert players(board, "strength", "streak")["fish"] == (38, 1)
    board.press()
    board.choose("who: fish")
    assert board.call("get_state", "knob")["strength"] == 38


def test_a_removed_player_is_gone_from_the_knob(board):
    board.call("name_player", "cat", "Ada")
    board.call("name_player", "frog", "Bo")
    pick(board, "frog")
    board.call("remove_player", "frog")
    board.cut()
    assert players(board, "name", "at_knob") == {"cat": ("Ada", True)}


def test_a_resumed_game_counts_for_whoever_began_it(board):
    board.call("name_player", "cat", "Ada")
    board.press()
    board.play("7")
    board.cut()
    pick(board, "frog")
    board.choose("menu: resume")
    games = board.chip.app.games
    game = games.find("knob")
    while not game.over:
        grid = game.grid()
        games.play(game, 6 if grid.turn == 1 and grid.has_room(6) else len(grid.moves) // 2 % 3)
    board.wait(3000)
    assert board.screen()["facts"].items() >= {"trend": 3, "streak": 1}.items()
    assert players(board, "strength") == {"cat": (28,), "frog": (25,)}
