"""Long searches hold nobody up, and end when nobody waits for them."""

import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

from connect4.engine.solver import Stopped
from connect4.web import solver_process, thinker
from tests.connect4.web import searches
from tests.connect4.web.rig import Client, ScriptedWire, eventually
from tools.serving import serving

HARD = "/analysis?cols=6&moves=16"  # its distances take some 50 million nodes


def in_solver(function, *arguments):
    return solver_process.submit(function, *arguments).result()


def wait_for_searches(count):
    eventually(lambda: in_solver(searches.note) == count)


def endings():
    return eventually(lambda: in_solver(searches.endings))


def ask(address, path):
    client = socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
    client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return client


def test_long_work_holds_up_no_move_and_ends_when_its_client_leaves(api, monkeypatch):
    monkeypatch.setattr(thinker, "AT_ONCE", 2)
    game = api.start(level="beginner")
    with ExitStack() as clients:
        for _ in range(2):
            clients.enter_context(ask(api.address, HARD))
        wait_for_searches(2)
        api.play(game, "4")
        eventually(lambda: len(api.read(game)["moves"]) == 2)
        refused = api.get(HARD)
        assert (refused.status_code, refused.json()["error"]) == (429, "Busy")
        assert refused.headers["retry-after"]
    assert endings() == [Stopped, Stopped]
    assert api.read("/analysis?moves=121212")["line"] == [0]


def test_a_review_in_steps_ends_with_its_client(api):
    in_solver(searches.stall_next_review)
    with api.stream("GET", "/review/steps?moves=4"):
        wait_for_searches(1)
    assert endings() == [Stopped]


def test_work_that_takes_too_long_is_stopped(api, monkeypatch):
    in_solver(searches.stall_next_review)
    with ThreadPoolExecutor() as pool:
        analysis = pool.submit(api.get, HARD)
        with api.stream("GET", "/review/steps?moves=4") as steps:
            wait_for_searches(2)
            later = SimpleNamespace(monotonic=lambda: time.monotonic() + 600)
            monkeypatch.setattr(thinker, "time", later)
            *_, last = map(json.loads, steps.iter_lines())
    assert (analysis.result().status_code, last["error"]) == (504, "TooHard")
    assert endings() == [Stopped, Stopped]


def test_ending_the_server_stops_its_searches():
    with serving(ScriptedWire(), wait=False) as address:
        client = ask(address, HARD)
        wait_for_searches(1)
    with client:
        assert b"Stopping" in client.makefile("rb").read()
    assert endings() == [Stopped]


def test_ending_the_server_does_not_wait_for_the_solver_to_load():
    with serving(ScriptedWire(), wait=False) as address, Client(address) as api:
        loading = solver_process.submit(time.sleep, 60)
        client = ask(address, HARD)
        api.read("/position")  # the request before it has been taken by now
    with client:
        assert b"Stopping" in client.makefile("rb").read()
    assert not loading.done()
    solver_process.kill()
    assert loading.exception()


def test_a_solver_that_was_killed_is_started_again(api):
    with ThreadPoolExecutor() as pool:
        lost = pool.submit(api.get, HARD)
        wait_for_searches(1)
        os.kill(in_solver(os.getpid), signal.SIGKILL)
        assert lost.result().json()["error"] == "SolverFault"
    assert api.read("/analysis?moves=121212")["line"] == [0]


def test_the_solver_has_a_low_priority_and_ignores_ctrl_c():
    assert in_solver(os.nice, 0) == min(os.nice(0) + 5, 19)
    assert in_solver(signal.getsignal, signal.SIGINT) == signal.SIG_IGN
