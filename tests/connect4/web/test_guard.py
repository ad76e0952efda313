import logging

import pytest
from websockets.exceptions import InvalidStatus

from connect4.web.simulated import SimulatedWire
from tests.connect4.web.rig import Client
from tools.serving import serving

TOKEN = "a-token-for-the-tests"
FRIEND = "http://localhost:3000"


@pytest.fixture(scope="module")
def guarded_server(tmp_path_factory):
    with serving(SimulatedWire(tmp_path_factory.mktemp("flash")), TOKEN, [FRIEND]) as address:
        yield address


@pytest.fixture
def guarded(guarded_server):
    with Client(guarded_server) as client:
        yield client


def live_status(client, query="", **options):
    try:
        with client.live(query, **options) as live:
            return live.socket.response.status_code
    except InvalidStatus as error:
        return error.response.status_code


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1", ""])
def test_a_foreign_origin_is_403(api, origin):
    assert api.post("/game", headers={"Origin": origin}).status_code == 403
    assert live_status(api, additional_headers={"Origin": origin}) == 403
    assert api.read("/game")["total"] == 0


def test_the_page_s_own_origin_is_not_foreign(api):
    assert api.get("/game", headers={"Origin": api.address}).status_code == 200
    assert live_status(api, origin=api.address) == 101


@pytest.mark.parametrize(
    "host, status",
    [("localhost:8000", 200), ("[::1]:80", 200), ("other.example", 403), ("localhost.x:80", 403)],
)
def test_the_host_must_name_this_server(api, host, status):
    assert api.get("/", headers={"Host": host}).status_code == status


def test_a_foreign_host_is_403_on_the_live_connection(api):
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    for host, status in [("other.example", 403), ("localhost", 101)]:
        with api.stream("GET", "/live", headers=upgrade | {"Host": host}) as response:
            assert response.status_code == status


@pytest.mark.parametrize("path", ["/", "/game", "/openapi.json", "/static/main.js", "/nothing"])
def test_every_request_needs_the_token(guarded, path):
    assert guarded.get(path).status_code == 401
    assert guarded.get(path, params={"token": "é" + TOKEN}).status_code == 401
    assert guarded.get(path, headers={"Authorization": f"Bearer {TOKEN}"}).status_code != 401


def test_the_live_connection_needs_the_token(guarded):
    assert (live_status(guarded), live_status(guarded, f"token={TOKEN}")) == (403, 101)


def test_the_printed_address_leaves_a_cookie_and_no_token_in_the_log(guarded, caplog):
    caplog.set_level(logging.INFO, "connect4")
    assert guarded.get(f"/?token={TOKEN}").status_code == 200
    assert guarded.get("/game").status_code == 200
    assert "GET / 200" in caplog.text and TOKEN not in caplog.text


def test_cors_allows_the_named_origin_only(guarded):
    ask = {
        "Access-Control-Request-Method": "PATCH",
        "Access-Control-Request-Headers": "authorization",
    }
    allowed = guarded.options("/game/x", headers=ask | {"Origin": FRIEND})
    assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (200, FRIEND)
    assert guarded.options("/game/x", headers=ask | {"Origin": FRIEND + "1"}).status_code == 403
    assert guarded.get("/game", headers={"Origin": FRIEND}).status_code == 401
