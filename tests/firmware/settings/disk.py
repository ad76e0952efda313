"""The settings on files in memory, and texts that all mean the same."""

import errno
import io
import json
from types import SimpleNamespace

from firmware.settings import options
from host_sim.runtime import Runtime

CLEAN = '{\n  "level": "hard",\n  "brightness": 10,\n  "snake": false\n}\n'
WANTED = {"level": "hard", "snake": True}
TYPED = [
    '{\n  // my panel\n  "level": “hard”,\n  "snake": true\n}\n',
    "{'level': 'hard', 'snake': True,}  # from Python",
    "{level: hard; snake: yes}",
    "level = hard\rsnake = on\r; level = easy\r",
    "level=hard. snake=true",
    "level hard\nsnake on # it's \"flexible",
    '{"level": "hard"\n"snake" true',
    '{ /* "rows": 4,\n*/ "level"\n:\n"\\u0068ard",, "snake": 1 }}',
    '{\n/* never closed\n"level": "hard,\n"snake: true\n}',
    '{\u00a0„level“:\u00a0‘hard’, "snake”: "true"}',
    '{"level": "hard", "snake": true, "pin_a": "GP 2", "max_ma": 4e2, brightness: 20 %}',
    "first led: top left\nlevel: hard\nsnake: true\ndemo_after_s: 60s",
    '{"level": "hard", // Größe: Г, 😀\n' + " " * 160 + "“snake”: “true”}",
]


class Disk:
    """`steps` counts down to a MemoryError."""

    def __init__(self, data):
        self.files = {"/settings.json": data.encode() if isinstance(data, str) else data}
        self.steps = -1
        os = SimpleNamespace(rename=self._rename, stat=lambda path: self._open(path, "rb"))
        runtime = Runtime({"json": json, "os": os}, {"open": self._open})
        module = runtime.load("firmware.settings.settings")
        self._start = lambda: module.Settings(SimpleNamespace(warning=str))
        self.settings = self._start()
        self.settings.with_room = lambda write: write()

    @property
    def text(self):
        return self.files["/settings.json"]

    def load(self):
        """At a fresh start: the settings that are not at their default, and the problems."""
        settings, defaults = self._start(), options.defaults()
        return {k: v for k, v in settings.values.items() if v != defaults[k]}, settings.problems

    def update(self, **changes):
        """Returns what is kept of a file that could not take the changes."""
        self.settings.put(changes)
        assert self.settings.save()
        return self.files.get("/settings.broken-1.json")

    def _step(self):
        self.steps -= 1
        if not self.steps:
            raise MemoryError

    def _rename(self, old, new):
        self._step()
        self.files[new] = self.files.pop(old)

    def _open(self, path, mode):
        disk = self

        class File(io.BytesIO):
            def write(self, data):
                disk._step()
                super().write(data)
                disk.files[path] = self.getvalue()

        self._step()
        if mode == "rb" and path not in self.files:
            raise OSError(errno.ENOENT, "ENOENT")
        return File(self.files[path] if mode == "rb" else b"")
