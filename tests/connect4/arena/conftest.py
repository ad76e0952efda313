import json
import textwrap

import pytest


@pytest.fixture
def bot(tmp_path):
    def save(source, name="bot.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(source), "utf-8")
        return path

    return save


@pytest.fixture
def play(run):
    """The JSON lines of a match that ends well. Each process costs time, so it uses one core."""

    def play(*arguments, games=2, jobs=1):
        code, lines, error = run("match", *arguments, "--games", games, "--jobs", jobs, "--json")
        assert code == 0, error
        return list(map(json.loads, lines))

    return play
