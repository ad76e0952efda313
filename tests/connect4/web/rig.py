"""What the web tests stand on: a client, and a simulated board behind a pseudo-terminal."""

import contextlib
import functools
import json
import os
import queue
import select
import socket
import threading
import time

import httpx
from websockets.sync.client import connect

from connect4.engine.kernels import speed_up
from connect4.web import command
from host_sim.board import Board

PATIENCE_S = 30
DRAW_4X4 = "1234123421432143"
# The tests' browser finds it at 127.0.0.1, but trusts it no more than any host on a network.
LOCAL_NAME = "connect4-tests.local"


@functools.cache
def own_address():
    """An address of this machine besides loopback, at which it can reach itself; or None."""
    for address in command._network_addresses():
        with (
            contextlib.suppress(OSError),
            socket.create_server((address, 0)) as listener,
            socket.create_connection(listener.getsockname(), timeout=1),
        ):
            return address
    return None


def eventually(condition):
    end = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.01)
    return result


class Client(httpx.Client):
    def __init__(self, address, **options):
        super().__init__(
            base_url=address, timeout=PATIENCE_S, verify=False, trust_env=False, **options
        )
        self.address = address

    def start(self, **wishes):
        """The path of a new game."""
        response = self.post("/game", json=wishes)
        assert response.status_code == 201, response.text
        return response.headers["location"]

    def play(self, game, moves):
        """Columns count from 1."""
        for digit in moves:
            response = self.patch(game, json={"column": int(digit) - 1})
            assert response.status_code == 200, response.text
        return self.read(game)

    def read(self, path):
        response = self.get(path)
        assert response.status_code == 200, response.text
        return response.json()

    def end_all(self):
        while games := self.read("/game?which=active")["games"]:
            for game in games:
                self.delete("/game/" + game["id"])

    def wait_for_board(self):
        eventually(lambda: self.get("/totals").status_code == 200)

    def wait_for_refusal(self, cause):
        eventually(lambda: cause in self.get("/totals").text)

    @contextlib.contextmanager
    def live(self, query="", **options):
        address = f"{self.address.replace('http', 'ws')}/live?{query}"
        with connect(address, proxy=None, max_queue=None, **options) as socket:
            yield Live(socket)


class Live:
    def __init__(self, socket):
        self.socket = socket

    def next(self, type, such_that=lambda message: True):
        end = time.monotonic() + PATIENCE_S
        while True:
            message = json.loads(self.socket.recv(end - time.monotonic()))
            if message["type"] == type and such_that(message):
                return message

    def logged(self, words):
        return self.next("log", lambda message: words in message["line"])["line"]

    def knob(self, *actions):
        for action in actions:
            self.socket.send(json.dumps({"knob": action}))


class Relay:
    """Stands between a browser and a test's server. While `frozen`, it keeps what it is sent."""

    def __init__(self, server):
        self._server = ("127.0.0.1", int(server.rpartition(":")[2]))
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.frozen = self._closing = False
        self._thread = threading.Thread(target=self._live, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing = True
        self._thread.join()

    def _live(self):
        partners, ended = {}, set()
        while not self._closing:
            ready = select.select([self._listener, *partners.keys() - ended], [], [], 0.05)[0]
            if self.frozen:
                time.sleep(0.02)
                continue
            for one in ready:
                if one is self._listener:
                    near, far = one.accept()[0], socket.create_connection(self._server)
                    partners |= {near: far, far: near}
                    continue
                data = b""
                with contextlib.suppress(OSError):
                    partners[one].sendall(data := one.recv(65536))
                    if not data and one.getpeername() == self._server:
                        partners[one].shutdown(socket.SHUT_WR)
                if not data:  # the server is never told that a browser has left
                    ended.add(one)
        for one in (self._listener, *partners):
            one.close()


class ScriptedWire:
    """A board that knows the given methods, each with one result, and says what it is told to."""

    name = "a scripted board"
    simulated = False

    def __init__(self, **results):
        self.results = {"watch": 0, "set_time": None, **results}
        self.asked = set()

    def open(self, receive, lost):
        self._receive = receive

    def send(self, data):
        request = json.loads(data)
        self.asked.add(request["method"])
        answer = {"error": {"code": -32601, "message": "no such method"}}
        if request["method"] in self.results:
            answer = {"result": self.results[request["method"]]}
        self.say(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}))

    def say(self, line):
        self._receive(line.encode() + b"\r\n")

    def close(self):
        pass

    def clock_ms(self):
        return time.monotonic() * 1000

    def leds(self):
        return None


class Pico:
    """The firmware behind a pseudo-terminal, whose path comes and goes as a USB port's does."""

    def __init__(self, folder):
        self.port = str(folder / "tty")
        self.heard, self.said = bytearray(), bytearray()
        self.board = Board(folder / "flash", seed=1, on_serial=self._say, speed_up=speed_up)
        self.loses = lambda line: False
        self.frozen = False
        self._partial = b""
        self._jobs = queue.SimpleQueue()
        self._thread = None

    def plug_in(self, at_repl=False):
        import tty

        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        self.board.power_on()
        if at_repl:
            self.board.type(b"\x03")
            self.board.wait_until(lambda: self.board.chip.at_repl)
        os.symlink(os.ttyname(self._far), self.port)
        self._thread = threading.Thread(target=self._live, daemon=True)
        self._thread.start()

    def unplug(self):
        if self._thread:
            self._jobs.put(None)
            self._thread.join()
            self._thread = None
            self.board.power_off()
            os.remove(self.port)
            os.close(self._near)
            os.close(self._far)

    def do(self, job):
        """Work the board with a hand, from its own thread."""
        done = queue.SimpleQueue()
        self._jobs.put(lambda: done.put(job(self.board)))
        return done.get(timeout=PATIENCE_S)

    def methods(self):
        """The calls so far, but for the heartbeat."""
        names = [json.loads(line)["method"] for line in bytes(self.heard).split(b"\r")[:-1]]
        return [name for name in names if name not in ("watch", "set_time", "get_status")]

    def _say(self, data):
        self.said += data
        *lines, self._partial = (self._partial + data).split(b"\n")
        for line in lines:
            if not self.loses(line):
                with contextlib.suppress(BlockingIOError):
                    os.write(self._near, line + b"\n")

    def _live(self):
        while True:
            if not self._jobs.empty():
                job = self._jobs.get()
                if job is None:
                    return
                job()
            if select.select([self._near], [], [], 0.005)[0]:
                typed = os.read(self._near, 4096)
                self.heard += typed
                self.board.type(typed)
            if not self.frozen:
                self.board.wait(10)
