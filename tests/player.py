"""The simulated board, with the words that tests use."""

import csv
import json
from pathlib import Path

from connect4.engine.kernels import speed_up
from host_sim import frames
from host_sim.board import Board

DATA = Path(__file__).parent / "data"
YELLOW_WINS = "1212121"
HARD_TO_PROVE = "1771177126"
CELEBRATION_MS = 2400
# Games on 5x4 that a slip decided at that move, and which have a plain fault later.
SLIP_DECIDES = {10: "3333241124442251155", 11: "3435551425233224"}


def table(name):
    with (DATA / name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def in_the_grid(pixels):
    return {(x, y) for x, y in pixels if x < 7 and y >= 2}


class Picture(str):
    """Equal to the same picture however that is indented."""

    def __eq__(self, other):
        return self.split() == other.split()

    def __ne__(self, other):
        return not self == other

    __hash__ = str.__hash__


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code, self.name = error["code"], error.get("data")


class Player(Board):
    def __init__(self, settings=None, seed=1, **options):
        self.serial = bytearray()
        self._watching = False  # only then may notifications come beside a reply
        super().__init__(seed=seed, on_serial=self.serial.extend, speed_up=speed_up, **options)
        if settings is not None:
            text = settings if isinstance(settings, bytes) else json.dumps(settings).encode()
            self.path("settings.json").write_bytes(text)

    def path(self, name):
        return self.flash.folder / name

    def files(self):
        found = self.flash.folder.rglob("*")
        return {
            p.relative_to(self.flash.folder).as_posix(): p.read_bytes()
            for p in found
            if p.is_file() and p.name != ".lock"
        }

    def log(self):
        self.wait(30)
        end_ms = self.now_ms + 200
        while self.has_unsent_output() and self.now_ms < end_ms:
            self.wait(10)
        return self.serial.decode().replace("\r\n", "\n")

    def ask(self, line):
        """What comes back over the serial cable."""
        self.wait(30)
        start = len(self.serial)
        self.send(line)
        return self.serial[start:].decode().replace("\r\n", "\n")

    def call(self, method, *by_position, **by_name):
        request = {"jsonrpc": "2.0", "id": 7, "method": method, "params": by_name or by_position}
        lines = self.ask(json.dumps(request)).splitlines()
        self._watching |= method == "watch"
        start = '{"jsonrpc":"2.0","id":' if self._watching else "{"
        (reply,) = [json.loads(line) for line in lines if line.startswith(start)]
        assert reply["id"] == 7
        if "error" in reply:
            raise Refused(reply["error"])
        return reply["result"]

    def moves(self, id="knob"):
        return "".join(str(column + 1) for column in self.call("get_state", id)["moves"])

    def setting(self, key):
        return self.ask("get " + key).split(" is ")[1].strip()

    def start_two_player_game(self):
        self.choose("menu: two players")

    def start_computer_game(self):
        self.choose("menu: play the computer")

    def turn_to(self, entry):
        """Turn until the log names the entry."""
        for _ in range(12):
            if entry in self.log().splitlines()[-1]:
                return
            self.turn(+1)
        raise AssertionError(f"no entry {entry!r}")

    def choose(self, entry):
        self.turn_to(entry)
        self.press()
        self.wait(40)

    def arrow(self):
        """Of the set-up's proof, by its shape: the step that it asks for, or 0 for a press."""
        rows = self.picture().split()
        if "W" in "".join(rows):
            return 0
        heights = [column.count("G") for column in zip(*rows, strict=True) if "G" in column]
        return 1 if heights.index(max(heights)) >= len(heights) / 2 else -1

    def follow_the_arrows(self):
        self.wait(450)
        while self.state == "setup":
            if step := self.arrow():
                self.turn(step, detent_ms=20, let_go=False)
            else:
                self.press()
            self.wait(450)

    def picture(self):
        return Picture(super().picture())

    def top_row(self):
        return self.picture().split()[0]

    def pixel(self, x, y):
        return self.frame[y * 8 + x]

    def watch(self, ms):
        """Every frame that is on the panel during the next while."""
        first, start = self.frame, self.now_ms
        self.wait(ms)
        return [first] + [frame for at, frame in self.frames if at > start]

    def pictures(self, ms):
        return [Picture(frames.letters(frame)) for frame in self.watch(ms)]

    def changing(self, ms=1500):
        seen = self.watch(ms)
        return {(at % 8, at // 8) for at in range(64) if len({frame[at] for frame in seen}) > 1}

    def blinking(self, ms=1500):
        """The pixels that go off and on again."""
        seen, found = self.watch(ms), set()
        for at in range(64):
            lit = [any(frame[at]) for frame in seen]
            if sum(a != b for a, b in zip(lit, lit[1:], strict=False)) >= 2:
                found.add((at % 8, at // 8))
        return found
