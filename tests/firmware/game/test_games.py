"""The game API on plain CPython, with no simulator."""

import pytest

from firmware.game import Games, errors

DAY_S = 24 * 3600


@pytest.fixture
def games():
    games = Games()
    games.create_game("g", "Ada", "red")
    games.join_game("g", "Bo", "yellow")
    games.create_game("alone", "Cy", "yellow")
    return games


def play(games, id, moves):
    return [games.drop_token(id, games.get_state(id)["turn"], int(d) - 1) for d in moves][-1]


def test_a_whole_game(games):
    assert play(games, "g", "112233") == "playing"
    assert play(games, "g", "4") == "won"
    state = games.get_game("g")
    assert state["board"][4:] == [[2, 2, 2, 0, 0, 0, 0], [1, 1, 1, 1, 0, 0, 0]]
    assert state["winning_cells"] == [[5, 0], [5, 1], [5, 2], [5, 3]]
    assert (state["status"], state["winner"], state["turn"]) == ("won", 1, 0)
    assert [(p["name"], p["colour"]) for p in state["players"]] == [
        ("Ada", "red"),
        ("Bo", "yellow"),
    ]
    assert games.get_totals() == [
        {"rules": "classic", "mode": "two_players", "level": None, "result": "red_won", "games": 1}
    ]


def test_a_draw_on_a_small_board(games):
    games.create_game("small", "Ada", "yellow", rows=4, cols=4)
    games.join_game("small", "Bo", "red")
    assert play(games, "small", "1234123421432143") == "draw"


@pytest.mark.parametrize(
    ("error", "call", "arguments"),
    [
        (errors.UnknownGame, "get_state", ["G"]),
        (errors.IdTaken, "create_game", ["g", "Di", "red"]),
        (errors.IdTaken, "create_game", ["done", "Di", "red"]),
        (errors.IdTaken, "create_game", ["knob", "Di", "red"]),
        (errors.ColourTaken, "join_game", ["alone", "Di", "yellow"]),
        (errors.GameFull, "join_game", ["g", "Di", "yellow"]),
        (errors.NotStarted, "drop_token", ["alone", 1, 0]),
        (errors.OutOfTurn, "drop_token", ["g", 2, 1]),
        (errors.OutOfTurn, "drop_token", ["g", 1, 1, 6]),
        (errors.GameOver, "drop_token", ["done", 1, 0]),
        (errors.GameOver, "stop_game", ["done"]),
        (errors.ColumnFull, "drop_token", ["g", 1, 0]),
        *[(errors.BadColumn, "drop_token", ["g", 1, bad]) for bad in (-1, 7, 1.0, "1", True, None)],
        (errors.BadArgument, "drop_token", ["g", 3, 1]),
        (errors.TooLong, "create_game", ["x" * 41, "Di", "red"]),
        (errors.TooLong, "rename_player", ["g", 1, "x" * 33]),
        (errors.BadArgument, "create_game", ["", "Di", "red"]),
        (errors.BadArgument, "create_game", [5, "Di", "red"]),
        (errors.BadArgument, "create_game", ["\ud800", "Di", "red"]),
        (errors.BadArgument, "create_game", ["n", "Di", "blue"]),
        (errors.BadArgument, "create_game", ["n", "Di", "red", 3]),
        (errors.BadArgument, "create_game", ["n", "Di", "red", 6, 13]),
        (errors.BadArgument, "join_game", ["alone", "Di", "red", "genius"]),
        (errors.BadArgument, "list_games", [-1]),
    ],
)
def test_each_refusal_has_its_own_error_and_changes_nothing(games, error, call, arguments):
    play(games, "g", "111111")
    games.create_game("done", "Ada", "red")
    games.stop_game("done")
    before = games.list_games(), games.get_state("g")
    with pytest.raises(error):
        getattr(games, call)(*arguments)
    assert (games.list_games(), games.get_state("g")) == before


def test_32_games_are_active_at_most(games):
    for number in range(30):
        games.create_game(str(number), "Ada", "red")
    with pytest.raises(errors.TooManyGames):
        games.create_game("33rd", "Ada", "red")
    games.stop_game("0")
    games.create_game("33rd", "Ada", "red")
    assert games.list_games(0, "active")["total"] == 32


def test_history_keeps_the_last_200_in_pages_and_totals_keep_all():
    games = Games()
    for number in range(230):
        games.create_game(str(number), "Ada", "red")
        games.stop_game(str(number))
    pages = [games.list_games(page) for page in range(games.list_games()["pages"])]
    assert [int(g["id"]) for page in pages for g in page["games"]] == list(range(229, 29, -1))
    assert games.get_totals()[0]["games"] == 230


def test_a_day_without_a_move_times_out_a_game(games):
    games.pass_time(DAY_S - 1)
    play(games, "g", "1")
    games.pass_time(1)
    status = {game["id"]: game["status"] for game in games.list_games()["games"]}
    assert status == {"g": "playing", "alone": "timed_out"}
    games.pass_time(DAY_S)
    assert [game["id"] for game in games.list_games(0, "active")["games"]] == []


def test_joining_restarts_the_time_out_and_a_rename_does_not(games):
    games.pass_time(DAY_S - 1)
    games.join_game("alone", "Di", "red")
    games.rename_player("g", 1, "Eve")
    games.pass_time(1)
    games.pass_time(DAY_S - 2)
    assert [games.get_state(id)["status"] for id in ("g", "alone")] == ["timed_out", "playing"]
    games.pass_time(1)
    assert games.get_state("alone")["status"] == "timed_out"


def test_changing_a_returned_state_changes_no_game(games):
    state = games.get_state("g")
    state["moves"].append(3)
    state["board"][5][3] = state["players"][0]["name"] = 1
    assert games.get_state("g")["moves"] == []
    assert games.get_state("g")["players"][0]["name"] == "Ada"


def test_moves_that_are_taken_back_are_no_longer_given(games):
    games.start_game("on", ["Ada", "Bo"], moves=[3, 3, 4])
    games.undo("on")
    assert games.undo("on")["given_moves"] == 1
    play(games, "on", "12")
    assert games.get_state("on")["given_moves"] == 1


@pytest.mark.parametrize("seen", [[2], [4], [3, 3], []])
def test_an_undo_or_a_stop_of_other_moves_is_refused(games, seen):
    play(games, "g", "4")
    for call in (games.undo, games.stop_game):
        with pytest.raises(errors.OutOfTurn):
            call("g", seen)
