"""Every release's recorded answers still hold. A recording is never edited."""

import json
import shutil
from pathlib import Path

import pytest

from connect4.install import archive
from tests.compat import flashes
from tests.compat.questions import SURFACES
from tests.player import DATA

RECORDINGS = sorted(Path(__file__).parent.glob("*.json"))
FLASHES = ["flash_v2_b9bc0e0", "flash_v2_3ca5376"]
# Answers that were changed on purpose: the command, a line of its old output, and the new line.
# After a game of two players the menu opens on two bars, where it used to open on one.
CHANGED = [("run right press play:1212121 wait:1500 press show", "...Y...B", "..Y.R..B")]


def with_changes(old):
    for command, before, after in CHANGED:
        if old[0] == [command, ""]:
            status, lines = old[1]
            return [old[0], [status, [after if line == before else line for line in lines]]]
    return old


def cut_to(old, new, key=None):
    """`new` without what `old` lacks, since results may gain fields, and settings values."""
    if key == "choices" and old and new:
        return [choice for choice in new if choice in old]
    if key == "game" and isinstance(old, list):  # as it is stored, with new fields at the end
        return new[: len(old)]
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], new[key], key) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [cut_to(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.parametrize("surface", SURFACES, ids=lambda surface: surface.__name__)
def test_the_answers_of_every_release_still_hold(surface):
    answers = json.loads(json.dumps(list(surface())))
    releases = {path.name: json.loads(path.read_text("utf-8")) for path in RECORDINGS}
    assert any(surface.__name__ in release for release in releases.values())
    for name, release in releases.items():
        recorded = release.get(surface.__name__, [])
        assert len(answers) >= len(recorded)
        for old, new in zip(map(with_changes, recorded), answers, strict=False):
            assert json.dumps(cut_to(old, new)) == json.dumps(old), name


@pytest.mark.parametrize("name", FLASHES)
def test_all_that_a_release_could_store_opens_whole(boards, tmp_path, name):
    recorded = json.loads((DATA / f"{name}.json").read_text("utf-8"))
    board = boards(flash=shutil.copytree(DATA / name, tmp_path / "flash"))
    for _ in ("opened", "and opened again"):
        assert cut_to(recorded, flashes.answers(board)) == recorded
        assert "a bug inside a move" in board.ask("crash")
        board.cut()
    assert "warning" not in board.log()


@pytest.mark.parametrize("name", FLASHES)
def test_the_backup_of_a_release_is_read_whole(name):
    files = [path for path in (DATA / name).rglob("*") if path.is_file()]
    expected = {"/" + path.relative_to(DATA / name).as_posix(): path.read_bytes() for path in files}
    assert archive.read(DATA / f"{name}.zip") == expected
