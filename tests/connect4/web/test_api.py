import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.connect4.web.rig import DRAW_4X4, eventually
from tests.player import YELLOW_WINS, table


def refusal(response):
    return response.status_code, response.json()["detail"]


def ahead(record, **cells):
    return {**record, "board": record["board"] | {key[1:]: n for key, n in cells.items()}}


def test_a_new_game_is_ready_to_play(api):
    before_ms = time.time() * 1000
    response = api.post("/game")
    record = response.json()
    assert response.status_code == 201
    assert record["board"] == {f"{row}_{col}": 0 for row in range(6) for col in range(7)}
    assert record["playerNames"] == {"1": "Yellow", "2": "Red"}
    assert (record["activePlayer"], record["lastPlayer"], record["winner"]) == (1, 0, 0)
    assert (record["isGameOver"], record["winningCells"]) == (False, [])
    assert abs(record["lastUpdate"] - before_ms) < 3_600_000
    assert api.read(f"/game/{record['id']}") == record


@pytest.mark.parametrize("case", table("games.tsv")[3:11:3] + table("games.tsv")[10:12])
def test_the_firmware_decides_the_result(api, case):
    record = api.play(api.start(), case["moves"])
    assert record["winner"] == {"yellow": 1, "red": 2}.get(case["result"], 0)
    assert record["isGameOver"] == (case["result"] != "open")
    assert record["winningCells"] == (case["winning cells"] or "").replace(",", "_").split()
    assert record["lastPlayer"] == 2 - len(case["moves"]) % 2


def test_the_smallest_and_the_largest_board(api):
    assert api.play(api.start(rows=4, cols=4), DRAW_4X4)["status"] == "draw"
    record = api.patch(api.start(rows=12, cols=12), json={"column": 11}).json()
    assert (len(record["board"]), record["board"]["11_11"]) == (144, 1)


def test_a_record_one_move_ahead_is_a_move_and_its_verdict_is_ignored(api):
    game = api.start()
    before = api.play(game, "4")
    claim = {"winner": 2, "isGameOver": True, "activePlayer": 2, "id": "other"}
    after = api.patch(game, json=ahead(before, _4_3=2) | claim).json()
    assert (after["moves"], after["winner"], after["activePlayer"]) == ([3, 3], 0, 1)
    assert (after["id"], after["isGameOver"]) == (before["id"], False)
    assert after["lastUpdate"] > before["lastUpdate"]


def test_each_bad_move_names_its_cause_and_changes_nothing(api):
    game = api.start(rows=4)
    record = api.play(game, "1111")
    for body, status, cause in [
        ({"column": 0}, 422, "full"),
        ({"column": 7}, 422, "from 0 to 6"),
        ({"column": -1}, 422, "column"),
        ({"column": "3"}, 422, "column"),
        ({"column": True}, 422, "column"),
        ({"colum": 3}, 422, "colum: there is no such field"),
        ({"winner": 1}, 422, "give a column"),
        ({"column": 3, "moveNumber": 4}, 409, "at move 5"),
        ({"column": 0, "playerNames": {"1": "New"}}, 422, "full"),
        ({"column": 3, "playerNames": {"1": "x" * 33}}, 422, "playerNames.1"),
        (ahead(record, _2_3=1), 422, "floating"),
        (ahead(record, _3_3=2), 409, "player 1's turn"),
        (ahead(record, _3_3=1, _3_4=2), 422, "2 moves ahead"),
        (ahead(record, _3_3=1, _3_0=2), 422, "3_0 cannot be changed"),
        (ahead(record, _3_3=1) | {"column": 2}, 422, "column 3, not 2"),
        (ahead(record, _0_0=0), 409, "behind"),
        (ahead(record, _9_9=1), 422, "0_0 to 3_6"),
        (record, 409, "no new move"),
    ]:
        got_status, detail = refusal(api.patch(game, json=body))
        assert (got_status, cause in detail) == (status, True), detail
    assert api.read(game) == record
    assert api.play(game, "2")["playerNames"] == record["playerNames"]


@pytest.mark.parametrize(
    "body, status, cause",
    [
        (b'{"rows": 3}', 422, "rows"),
        (b'{"cols": 13}', 422, "cols"),
        (b'{"level": "expert"}', 422, "beginner"),
        (b'{"level": "easy", "cols": 8}', 422, "up to 7 columns by 6 rows"),
        (b'{"playerNames": {"2": ""}}', 422, "playerNames.2"),
        (b'{"playerNames": {"3": "x"}}', 422, "playerNames.3"),
        (b'{"playerNames": {"2": "\\ud800"}}', 422, "playerNames.2"),
        (b'{"\\ud800": 1}', 422, "unicode"),
        (b"[]", 422, "body"),
        (b'{"rows": 6', 400, "not JSON"),
        (b"\xff\xfe\xfd", 400, "not JSON"),
        pytest.param(b"[" * 10_000, 400, "not JSON", id="deep"),
        pytest.param(b" " * 20_000, 413, "larger than", id="large"),
        pytest.param([b" " * 5000] * 4, 413, "larger than", id="chunked"),
    ],
)
def test_a_bad_new_game_names_its_cause_and_makes_none(api, body, status, cause):
    before = api.read("/game")["total"]
    got_status, detail = refusal(api.post("/game", content=body))
    assert (got_status, cause in detail) == (status, True), detail
    assert api.read("/game")["total"] == before


@pytest.mark.parametrize("method", ["GET", "PATCH", "DELETE"])
@pytest.mark.parametrize("id", ["nobody", "x" * 3000, "%03%0d", "a/b"], ids=lambda id: id[:6])
def test_an_unknown_id_is_404(api, method, id):
    assert api.request(method, f"/game/{id}", json={"column": 1}).status_code == 404


@pytest.mark.parametrize("form", ["column", "board", "same board"])
def test_of_two_moves_for_one_turn_one_is_409(api, form):
    game = api.start()
    record = api.read(game)
    bodies = {
        "column": [{"column": n, "moveNumber": 1} for n in (2, 3)],
        "board": [{"board": ahead(record, **{f"_5_{n}": 1})["board"]} for n in (2, 3)],
        "same board": [ahead(record, _5_3=1)] * 2,
    }[form]
    with ThreadPoolExecutor() as pool:
        statuses = pool.map(lambda body: api.patch(game, json=body).status_code, bodies)
    assert sorted(statuses) == [200, 409]
    assert len(api.read(game)["moves"]) == 1


def test_names_change_alone_in_a_record_and_with_the_winning_move(api):
    odd = '"\\\x03\r\n<b>#\u2028😀'
    game = api.start(playerNames={"1": odd, "2": "😀" * 32})
    record = api.play(game, YELLOW_WINS[:-1])
    assert record["playerNames"] == {"1": odd, "2": "😀" * 32}
    record = api.patch(game, json=record | {"playerNames": {"2": "Two"}}).json()
    assert (record["playerNames"], len(record["moves"])) == ({"1": odd, "2": "Two"}, 6)
    record = api.patch(game, json={"column": 0, "playerNames": {"1": "One"}}).json()
    assert (record["playerNames"], record["winner"]) == ({"1": "One", "2": "Two"}, 1)


def test_the_computer_replies_by_itself(api):
    game = api.start(level="easy")
    api.play(game, "4")
    eventually(lambda: len(api.read(game)["moves"]) == 2)
    assert (api.read(game)["computer"], api.read(game)["lastPlayer"]) == (2, 2)


def test_a_stopped_game_stays_in_the_history_and_the_totals(own_api):
    game = own_api.start()
    own_api.play(game, "44")
    assert own_api.read("/totals") == []
    record = own_api.delete(game).json()
    assert (record["status"], record["isGameOver"], record["moves"]) == ("stopped", True, [3, 3])
    assert own_api.read(game) == own_api.read("/history/1") == record
    assert own_api.read("/game?which=past")["games"] == [record]
    assert own_api.read("/totals") == [
        {"rules": "classic", "mode": "two_players", "level": None, "result": "stopped", "games": 1}
    ]
    assert refusal(own_api.patch(game, json={"column": 0})) == (409, "the game is over")
    assert refusal(own_api.delete(game)) == (409, "the game is over")


def test_the_list_has_pages_and_the_limit_says_so(api):
    games = [api.start() for _ in range(32)]
    response = api.post("/game")
    assert (response.status_code, response.json()["error"]) == (409, "TooManyGames")
    pages = [api.read(f"/game?which=active&page={page}") for page in range(4)]
    assert ["/game/" + game["id"] for page in pages for game in page["games"]] == games[::-1]
    assert (pages[0]["pages"], pages[0]["total"]) == (4, 32)
    api.delete(games[0])
    assert api.post("/game").status_code == 201


def test_settings_change_all_or_none(own_api, tmp_path):
    response = own_api.patch("/settings", json={"level": "hard", "brightness": 0})
    assert refusal(response) == (422, "brightness must be a whole number from 1 to 100")
    assert own_api.read("/settings")["settings"]["level"]["value"] == "auto"
    own_api.patch("/settings", json={"level": "hard", "sound": False})
    assert own_api.read("/settings")["settings"]["sound"]["value"] is False
    assert '"level": "hard"' in (tmp_path / "settings.json").read_text()
    too_many = {f"key {n}": "é" * 40 for n in range(9)}
    assert own_api.patch("/settings", json=too_many).status_code == 413


@pytest.mark.parametrize("name", ["   ", "\u00a0\t", "\u200b"])
def test_a_blank_name_is_refused(api, name):
    names = {"playerNames": {"2": name}}
    for response in (api.post("/game", json=names), api.patch(api.start(), json=names)):
        assert refusal(response) == (422, "the name of player 2 is blank")


@pytest.mark.parametrize(
    "path, allowed",
    [
        ("/", "GET, HEAD"),
        ("/static/main.js", "GET, HEAD"),
        ("/game", "GET, HEAD, POST"),
        ("/game/knob", "GET, HEAD, PATCH, DELETE"),
        ("/settings", "GET, HEAD, PATCH"),
    ],
)
def test_head_works_and_405_names_every_method(api, path, allowed):
    whole, head, put = api.get(path), api.head(path), api.put(path)
    assert (head.status_code, head.content) == (whole.status_code, b"")
    assert head.headers["content-length"] == whole.headers["content-length"]
    assert (put.status_code, put.headers["allow"]) == (405, allowed)


def test_a_change_can_be_held_to_a_time(api):
    game = api.start()
    old = {"unchangedSince": api.read(game)["lastUpdate"]}
    record = api.play(game, "4")
    for response, error in [
        (api.delete(game, params=old), "GameChanged"),
        (api.patch(game, params=old, json={"playerNames": {"1": "Ada"}}), "GameChanged"),
        (api.patch(game, json={"column": 0}, headers={"Deadline": "1"}), "TooLate"),
        (api.delete(game, headers={"Deadline": "soon"}), "BadArgument"),
    ]:
        assert response.json()["error"] == error
    assert api.read(game) == record
    assert api.delete(game, params={"unchangedSince": record["lastUpdate"]}).status_code == 200


def test_all_who_ask_get_one_rematch_until_that_is_over(api):
    game = api.start(playerNames={"1": "Ada"}, rows=5)
    assert refusal(api.post(game + "/rematch")) == (409, "the game is not over")
    api.play(game, YELLOW_WINS)
    with ThreadPoolExecutor() as pool:
        [id] = set(pool.map(lambda _: api.post(game + "/rematch").json()["id"], range(4)))
    record = api.read(f"/game/{id}")
    assert (record["rows"], record["moves"]) == (5, [])
    assert (record["playerNames"]["2"], record["playerColours"]["2"]) == ("Ada", "yellow")
    api.delete(f"/game/{id}")
    third = api.post(f"/game/{id}/rematch").json()["id"]
    assert api.post(game + "/rematch").json()["id"] == third != id
    with api.live(f"game={game.removeprefix('/game/')}&watch=rematch") as late:
        message = late.next("rematch")
    assert (message["id"], message["playerColours"]["1"]) == (third, "yellow")


def test_the_computer_starts_the_rematch_of_a_game_that_the_person_started(api):
    game = api.start(level="beginner", playerNames={"1": "Ada"})
    api.delete(game)
    record = api.post(game + "/rematch").json()
    assert (record["computer"], record["playerColours"]["1"]) == (1, "red")
    assert record["playerNames"] == {"1": "Computer", "2": "Ada"}


def test_a_long_led_map_fits_the_serial_line(own_api):
    scattered = ",".join(str(led * 3 % 256) for led in range(256))
    wishes = {"panel_width": 16, "panel_height": 16, "led_map": scattered}
    response = own_api.patch("/settings", json=wishes)
    assert response.json()["settings"]["led_map"]["value"] == scattered
