import io
import json
import subprocess
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware.settings.options import OPTIONS, parse
from host_sim.paths import ROOT
from host_sim.runtime import Runtime
from tests.strategies import CHARACTERS

CLEAN = '{\n  "level": "hard",\n  "brightness": 10,\n  "snake": false\n}\n'


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("level", "LEVEL").replace("hard", "Hard").encode(),
        CLEAN.replace("10", '"10"').replace("false", '"False"').encode(),
        CLEAN.replace("10", "10.0").encode(),
    ],
)
def test_every_way_of_writing_it_gives_the_same_board(boards, data):
    board, clean = boards(settings=data), boards(settings=CLEAN.encode())
    assert "level is hard" in clean.ask("settings")
    assert (board.ask("settings"), board.frame) == (clean.ask("settings"), clean.frame)
    board.send("set music on")
    board.cut()
    assert (board.setting("level"), board.setting("music")) == ("hard", "true")
    assert "warning" not in board.log()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"rows": 5,\n?! what\n"level": "hard"}', "line 2: expected a setting and its value"),
        ('{"brightness":\n"level": "hard"}', 'line 1: "brightness" must be'),
        ('{"brightness": 12,5, "level": "hard"}', '"brightness" must be'),
        ('{"rows": ' + '{"a":[' * 400 + "]}" * 400 + ', "level": "hard"}', '"rows" must be'),
        ('{"level": "hard", "brightnes": 5}', '"brightnes" is not a setting'),
        ('{"brightness": 101, "level": "hard"}', '"brightness" must be a whole number from 1 to'),
        ('{"brightness": true, "level": "hard"}', '"brightness" must be'),
        ('{"level": "hard", "pin_leds": 2}', "pin_a and pin_leds are both GP2"),
        ('{"level": "hard", "pin_leds": 0}', "the serial line uses GP0"),
        ('{"level": "easy", "Level": "hard"}', '"Level" is given twice'),
    ],
)
def test_a_fault_is_named_the_rest_is_used_and_nothing_typed_is_destroyed(boards, text, named):
    board = boards(settings=text.encode())
    (warning,) = [line for line in board.log().splitlines() if "warning" in line]
    assert "settings.json" in warning
    assert named in warning
    assert (board.setting("level"), board.setting("brightness")) == ("hard", "20")
    assert any(board.pixel(0, 1))
    assert board.files() == {"settings.json": text.encode()}
    board.send("set sound off")
    assert any(text[:-1].encode() in data for data in board.files().values())
    board.cut()
    assert (board.setting("level"), board.setting("sound")) == ("hard", "false")


def test_a_change_leaves_the_owners_layout_as_it_was(boards):
    text = b'{\r\n\t"Brightness" : "10",\r\n\t"my note": [1, 2]\r\n}'
    board = boards(settings=text)
    board.send("set brightness 15")
    assert board.files()["settings.json"] == text.replace(b'"10"', b"15")


def test_every_setting_can_be_set_to_what_the_console_prints(board):
    printed = board.ask("settings")
    for line in printed.splitlines()[1:]:
        assert board.ask("set " + line.replace(" is ", " ")).splitlines()[1].startswith("ok")
    assert set(json.loads(board.files()["settings.json"])) == set(OPTIONS)
    board.cut()
    assert board.ask("settings") == printed


@pytest.mark.parametrize(
    "line", ["set pin_b 2", "set level god", "set nothing 1", "set", "set rows"]
)
def test_a_bad_set_is_refused_and_writes_nothing(board, line):
    assert "refused: " in board.ask(line)
    assert board.files() == {}


class Disk:
    """settings_file on files in memory. `steps` counts down to a MemoryError."""

    def __init__(self, data):
        self.files = {"/s": data.encode() if isinstance(data, str) else data}
        self.steps = -1
        os = SimpleNamespace(rename=self._rename)
        runtime = Runtime({"json": json, "os": os}, {"open": self._open})
        runtime.modules["firmware.storage.files"] = runtime.load("firmware.storage").files = (
            SimpleNamespace(
                exists=self.files.__contains__,
                free_name=lambda *_: "/kept",
                start_of=lambda path, most: self._open(path, "rb").read(most),
            )
        )
        self._module = runtime.load("firmware.settings.file")

    def load(self):
        """The settings that are not at their default, and the complaints."""
        values, complaints = {key: option[0] for key, option in OPTIONS.items()}, []
        self._module.load("/s", values, complaints.append)
        return {key: v for key, v in values.items() if v != OPTIONS[key][0]}, complaints

    def update(self, **changes):
        return self._module.update("/s", changes)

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
            def read(self, size):
                disk._step()
                assert size <= 800
                return super().read(size)

            def write(self, data):
                disk._step()
                super().write(data)
                disk.files[path] = self.getvalue()

        return File(self.files[path] if mode == "rb" else b"")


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", TYPED)
def test_what_has_one_plain_meaning_is_read_and_can_be_changed(text, encoding):
    disk = Disk(text.encode(encoding))
    assert disk.load() == (WANTED, [])
    assert disk.update(level="easy", music=True) is None
    assert disk.load() == (WANTED | {"level": "easy", "music": True}, [])
    after = disk.files["/s"].decode(encoding)
    for comment in ("// my panel", "# from Python", "; level = easy", "Größe: Г, 😀", '"rows": 4'):
        assert after.count(comment) == text.count(comment)


def test_curly_quotes_are_read_at_any_place_and_from_windows_1252():
    for spaces in range(70, 100):
        assert Disk(" " * spaces + "“level”: “hard”, snake: on").load() == (WANTED, [])
    assert Disk(TYPED[0].encode("cp1252")).load() == (WANTED, [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"cols": 4, "rows" :\t4 }', '{"cols": 4, "rows" :\t5 }'),
        ('{\r\n "cols": 4\r\n}', '{\r\n "cols": 4,\r\n  "rows": 5\r\n}'),
        ("", '{\n  "rows": 5\n}\n'),
        ('{\n  "cols": 5 // wide\n}\n', '{\n  "cols": 5, // wide\n  "rows": 5\n}\n'),
        ('{\r\n  "cols": 5,\r\n}', '{\r\n  "cols": 5,\r\n  "rows": 5\r\n}'),
        ('{"rows": /* was 6 */ “4” # low\n}', '{"rows": /* was 6 */ 5 # low\n}'),
        ('{"rows": [4, // low\n 6]}', '{"rows": 5 // low\n }'),
    ],
)
def test_a_change_keeps_the_comments_beside_their_values(before, after):
    disk = Disk(before)
    disk.update(rows=5)
    assert disk.files == {"/s": after.encode()}


@pytest.mark.parametrize(
    "timing",
    ["[350, 901, 800, 450]", "(350,901,800,450)", "350, 901, 800, 450", "[350,901,800,450"],
)
def test_a_timing_may_be_any_list(timing):
    found = Disk(f'{{"led_timing": {timing},\n"level": "hard"}}').load()
    assert found == ({"led_timing": "350,901,800,450", "level": "hard"}, [])


@pytest.mark.parametrize(
    ("key", "raw"),
    [
        ("led_timing", "-400,-850,800,450"),
        ("led_timing", [400, -850, 800, 450]),
        ("led_timing", "4-00,850,800,450"),
        ("led_timing", "-800khz"),
        ("pin_a", "gp-5"),
        ("rows", "-5"),
        ("rows", "nan"),
        ("demo_after_s", "20 ms"),
        ("level", ["hard"]),
    ],
)
def test_a_value_with_no_plain_meaning_is_refused(key, raw):
    with pytest.raises(ValueError, match="must be"):
        parse(key, raw)


def test_a_nested_value_is_refused_without_recursion():
    nested = []
    for _ in range(100_000):
        nested = [nested]
    for key in OPTIONS:
        with pytest.raises(ValueError, match="must be"):
            parse(key, nested)


def test_the_usual_timing_suits_newer_leds(board):
    chain = board.chip._runtime.load("firmware.display.chain")
    assert chain.timing_ns({"led_timing": OPTIONS["led_timing"][0]}) == (350, 900, 800, 450)


@pytest.mark.parametrize("size", [8183, 16_380, 16_384, 40_000])
def test_a_change_to_a_file_of_any_size_keeps_the_settings(size):
    text = '{"pin_leds": 7, "level": "hard"\n'.ljust(size - 1) + "}"
    disk = Disk(text)
    kept = disk.update(sound=False)
    assert disk.load() == ({"pin_leds": 7, "level": "hard", "sound": False}, [])
    assert disk.files[kept] == text.encode() if size > 16_000 else kept is None


@pytest.mark.parametrize("commas", [2490, 2496, 3000])
def test_a_change_to_a_file_of_very_many_tokens_keeps_the_settings(commas):
    disk = Disk("level: hard" + "," * commas)
    disk.update(rows=5, snake=True)
    assert disk.load() == (WANTED | {"rows": 5}, [])


@pytest.mark.parametrize(
    "text", [json.dumps(WANTED), TYPED[0], '{"level": "hard", "snake": 1, "a": {"b": {"c": 1']
)
def test_a_memory_error_at_any_step_of_a_change_loses_nothing(text):
    for steps in range(1, 99):
        disk = Disk(text)
        disk.steps = steps
        try:
            disk.update(rows=5)
            break
        except MemoryError:
            assert disk.files["/s"] == text.encode()
    assert steps > 3
    disk.steps = -1
    assert disk.load()[0] == WANTED | {"rows": 5}


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(CHARACTERS) | st.floats(-1e30, 1e30),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(CHARACTERS), inner, max_size=3)
    ),
    max_leaves=5,
)


@given(JSON, st.booleans(), st.sampled_from([None, 2]))
def test_json_stays_json_with_only_the_change(note, ascii_only, indent):
    value = {"level": "easy", "note": note, "snake": True, "last": note}
    disk = Disk(json.dumps(value, ensure_ascii=ascii_only, indent=indent))
    assert disk.load()[0] == WANTED | {"level": "easy"}
    assert disk.update(level="hard", rows=5) is None
    assert json.loads(disk.files["/s"]) == value | {"level": "hard", "rows": 5}


PIECES = [*"{}[](),:;='\"\\#\n\r “”5x\0", "/*", "*/", "//", "rows", '"rows":', "snake: on", "level"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_a_change_to_any_file_is_read_back_and_alters_no_other_setting(text):
    disk = Disk(text)
    before = disk.load()[0]
    disk.update(rows=4, level="hard")
    assert disk.load()[0] == before | {"rows": 4, "level": "hard"}


def test_micropython_reads_the_same_although_its_json_is_lax(micropython, tmp_path):
    texts = [*TYPED, CLEAN, '{"brightness": 12,5}', '{"rows": 4, "rows": 5}', '{"rows": 4} x']
    samples = [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16")]
    code = f"""
import json
from firmware.settings import file as settings_file, options
path = {str(tmp_path / "s")!r}
for data in {samples!r}:
    with open(path, "wb") as file:
        file.write(data)
    settings_file.update(path, {{"cols": 5}})
    values, complaints = {{key: option[0] for key, option in options.OPTIONS.items()}}, []
    settings_file.load(path, values, complaints.append)
    changed = {{k: v for k, v in values.items() if v != options.OPTIONS[k][0]}}
    print(json.dumps([changed, complaints]))
"""
    lines = subprocess.check_output([micropython, "-c", code], cwd=ROOT).splitlines()
    for data, line in zip(samples, lines, strict=True):
        disk = Disk(data)
        disk.update(cols=5)
        assert tuple(json.loads(line)) == disk.load()
