import socket
from contextlib import ExitStack, suppress

import httpx
import pytest

from connect4.web import connections
from tests.connect4.web.rig import PATIENCE_S, Client, ScriptedWire
from tools.serving import serving

WHOLE = b"GET /position HTTP/1.1\r\nHost: localhost\r\n\r\n"


def test_half_sent_requests_time_out_and_starve_nobody(launch, tmp_path):
    server, client = launch("--flash", tmp_path / "board")
    game = client.start()
    halves = [
        b"",
        b"GET / HT",
        b"POST /game HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ]
    with ExitStack() as stack:
        stalled = []
        for n in range(300):
            address = ("127.0.0.1", client.base_url.port)
            stalled.append(stack.enter_context(socket.create_connection(address, PATIENCE_S)))
            stalled[-1].sendall(halves[n % 3])
        with Client(client.address) as newcomer:
            record = newcomer.patch(game, json={"column": 3}).json()
        assert (record["moves"], record["unsaved"]) == ([3], None)
        for one in stalled:
            with suppress(ConnectionResetError):
                assert one.recv(1) == b""
    server.kill()
    assert "Too many open files" not in server.communicate()[1]
    assert launch("--flash", tmp_path / "board")[1].read(game) == record


def test_a_later_request_is_timed_too_but_no_live_connection_or_search(api, monkeypatch):
    monkeypatch.setattr(connections, "_REQUEST_S", 0.5)
    address = ("127.0.0.1", api.base_url.port)
    with (
        api.live() as live,
        socket.create_connection(address, PATIENCE_S) as searching,
        socket.create_connection(address, PATIENCE_S) as stalled,
    ):
        searching.sendall(WHOLE.replace(b"/position", b"/analysis?cols=6&moves=16"))
        stalled.sendall(WHOLE + WHOLE[:9])
        assert stalled.makefile("rb").read().startswith(b"HTTP/1.1 200")
        live.knob("no such action")
        live.next("error")
        searching.setblocking(False)
        with pytest.raises(BlockingIOError):
            searching.recv(1)


def test_a_full_server_turns_the_newcomer_away_and_keeps_its_players(monkeypatch):
    monkeypatch.setattr(connections, "_MAX_CONNECTIONS", 2)
    with serving(ScriptedWire(), wait=False) as address, Client(address) as api:
        with api.live() as live:
            with pytest.raises((httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)):
                api.get("/position")
            live.knob("no such action")
            live.next("error")
