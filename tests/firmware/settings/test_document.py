import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware.settings.document import Document
from host_sim.paths import ROOT
from tests.firmware.settings.disk import CLEAN, TYPED, WANTED, Disk
from tests.strategies import CHARACTERS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("text", TYPED)
def test_what_has_one_plain_meaning_is_read_and_can_be_changed(text, encoding):
    disk = Disk(text.encode(encoding))
    assert disk.load() == (WANTED, [])
    assert disk.update(level="easy", music=True) is None
    assert disk.load() == (WANTED | {"level": "easy", "music": True}, [])
    after = disk.text.decode()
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
        ('{\r\n  "cols": 4\r\n}', '{\r\n  "rows": 5,\r\n  "cols": 4\r\n}'),
        ("", '{\n  "rows": 5\n}\n'),
        ('{\n  "cols": 5 // wide\n}\n', '{\n  "rows": 5,\n  "cols": 5 // wide\n}\n'),
        ("\ufeff; mine\ncols = 5\n", '"rows": 5,\n; mine\ncols = 5\n'),
        ('{"rows": /* was 6 */ “4” # low\n}', '{"rows": /* was 6 */ 5 # low\n}'),
        ('{"rows": [4, // low\n 6]}', '{"rows": 5 /* was [4, // low\n 6] */}'),
    ],
)
def test_a_change_keeps_the_comments_beside_their_values(before, after):
    disk = Disk(before)
    disk.update(rows=5)
    assert disk.files == {"/settings.json": after.encode()}


@pytest.mark.parametrize(
    "timing",
    ["[350, 901, 800, 450]", "(350,901,800,450)", "350, 901, 800, 450", "[350,901,800,450"],
)
def test_a_timing_may_be_any_list(timing):
    found = Disk(f'{{"led_timing": {timing},\n"level": "hard"}}').load()
    assert found == ({"led_timing": "350,901,800,450", "level": "hard"}, [])


@pytest.mark.parametrize("size", [8183, 16_380, 16_384, 40_000])
def test_a_change_to_a_file_of_any_size_keeps_the_settings(size):
    text = '{"pin_leds": 7, "level": "hard"\n'.ljust(size - 1) + "}"
    disk = Disk(text)
    kept = disk.update(sound=False)
    assert disk.load() == ({"pin_leds": 7, "level": "hard", "sound": False}, [])
    assert kept == (text.encode() if size > 16_000 else None)


@pytest.mark.parametrize("commas", [2490, 2496, 3000])
def test_a_change_to_a_file_of_very_many_tokens_keeps_the_settings(commas):
    disk = Disk("level: hard" + "," * commas)
    disk.update(rows=5, snake=True)
    assert disk.load() == (WANTED | {"rows": 5}, [])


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
    assert json.loads(disk.text) == value | {"level": "hard", "rows": 5}


PIECES = [*"{}[](),:;='\"\\#\n\r “”5x\0", "/*", "*/", "//", "rows", '"rows":', "snake: on", "level"]
PIECES += ['"rows":"5"', "level: easy", "first led: top right", "led_timing: [400,800,800,400]"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_a_change_to_any_file_is_read_back_and_alters_no_other_setting(text):
    disk = Disk(text)
    before = disk.load()[0]
    disk.update(rows=4, level="hard")
    assert disk.load() == (before | {"rows": 4, "level": "hard"}, disk.settings.problems)
    disk.update(rows=5, cols=4)
    assert disk.load()[0] == before | {"rows": 5, "cols": 4, "level": "hard"}


def test_micropython_reads_the_same_although_its_json_is_lax(micropython, tmp_path):
    texts = [*TYPED, CLEAN, '{"brightness": 12,5}', '{"rows": 4, "rows": 5}', '{"rows": 4} x']
    samples = [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16")]
    code = f"""
import json
from firmware.settings.document import Document
from firmware.settings.tokens import as_8_bit
for data in {samples!r}:
    data = as_8_bit(data)
    document = Document(b"".join(map(bytes, Document(data).changed(data, {{"cols": 5}})[0])))
    print(json.dumps([document.values, document.faults]))
"""
    (tmp_path / "read.py").write_text(code)
    command = [micropython, "-c", f"exec(open({str(tmp_path / 'read.py')!r}).read())"]
    lines = subprocess.check_output(command, cwd=ROOT).splitlines()
    for data, line in zip(samples, lines, strict=True):
        disk = Disk(data)
        disk.update(cols=5)
        document = Document(disk.text)
        assert json.loads(line) == [document.values, document.faults]
