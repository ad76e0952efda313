"""`--report DIR`."""

import csv
import os
from html.parser import HTMLParser
from pathlib import Path
from unittest.mock import Mock

import pytest

from connect4 import cli
from connect4.arena import command, results

LEFTMOST = "def play(position): return position.playable[0]"
MARKUP = "=1+1;&lt,Zoë.py" if os.name == "nt" else '=1+1;<script>,"Zoë".py'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_a_class_gets_a_table_and_a_page_each(run, bot, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    bot(LEFTMOST, MARKUP)
    bot("raise ValueError('<script>')", "broken.py")
    options = "--table --games 4 --size 5x4 --seed 1 --report out/new".split()
    assert run("match", MARKUP, "broken.py", "hard", *options)[0] == 0
    folder = Path("out/new")
    with open(folder / "results.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["rank"], row["player"], row["played"], row["forfeited"]) for row in rows] == [
        ("1", "hard", "8", "0"),
        ("2", "'" + MARKUP, "8", "0"),
        ("3", "broken.py", "8", "8"),
    ]
    best, leftmost, broken = pages = [Page(folder / row["page"]) for row in rows]
    assert all(MARKUP in page.text and "script" not in page.tags for page in pages)
    mistakes = leftmost.text.count("That turned a")
    assert 0 < mistakes <= 3 and leftmost.tags.count("figure") == 8 + mistakes
    assert "ValueError: <script>" in broken.text and "ValueError" not in best.text


def test_a_folder_that_cannot_be_written_is_refused_before_play(run, bot):
    path = bot("def play(position): return 0")
    code, lines, error = run("match", path, "easy", "--report", path)
    assert (code, lines) == (2, []) and "the report cannot be written" in error


def test_a_reader_that_stops_does_not_cost_the_report(monkeypatch, tmp_path):
    monkeypatch.setattr(results, "print_scores", Mock(side_effect=BrokenPipeError))
    with pytest.raises(BrokenPipeError):
        command.match(cli.parse(["match", "easy", "easy", "--size=4x4", f"--report={tmp_path}"]))
    assert {path.name for path in tmp_path.iterdir()} == {"results.csv", "01-easy.html"}
