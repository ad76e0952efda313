"""A bot's page in a report. It stands alone, with no script, so that it can be sent or printed."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from connect4.arena import results
from connect4.arena.matches import Game
from connect4.arena.results import Record
from connect4.notation.mistakes import in_words
from connect4.notation.position import Position

_COLOURS = ("yellow", "red")
_RESULTS = {1: "Won", 0: "Drawn", -1: "Lost"}
_STYLE = """
body { font: 1rem/1.4 system-ui, sans-serif; max-width: 60rem; margin: auto; padding: 1rem; }
h1, pre, summary, figcaption { overflow-wrap: anywhere; white-space: pre-wrap; }
summary { cursor: pointer; padding: .3rem 0; }
section { display: flex; flex-wrap: wrap; gap: 1.5rem; margin: .5rem 0; }
figure { width: 15rem; margin: 0; break-inside: avoid; }
table { background: #1d4ea3; color: white; border-radius: .5rem; border-spacing: .2rem; }
td, th { width: 1.85rem; height: 1.85rem; padding: 0; text-align: center; font-size: .8rem; }
td { border-radius: 50%; background: white; color: black; }
.yellow { background: #ffd83d; }
.red { background: #c81e1e; color: white; }
.last { outline: .2rem solid black; font-weight: bold; }
.better { background: #b6f2c0; font-size: 1.1rem; }
"""


class Standing(NamedTuple):
    name: str
    place: int  # on the command line, from 0
    against: list[tuple[str, Record]]
    grade: dict[str, Any]
    remarks: list[str]

    @property
    def record(self) -> Record:
        return [each for _, record in self.against for each in record]


def page(standing: Standing, rank: int, players: int) -> str:
    name = escape(standing.name)
    ranked = f"Place {rank} of {players}. " if players > 1 else ""
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{name}</title><style>{_STYLE}</style>",
        f"<h1>{name}</h1><p>{ranked}Score: {_tally(standing.record)}.</p>",
        *(f"<pre>{escape(remark)}</pre>" for remark in standing.remarks),
        "<h2>Mistakes to learn from</h2>",
        *_mistakes(standing),
        "<h2>Games</h2><p>Each disc has the number of its move.</p>",
    ]
    for opponent, record in standing.against:
        lines.append(f"<details><summary>Against {escape(opponent)}: {_tally(record)}</summary>")
        lines += ["<section>", *(_game(*each) for each in record), "</section></details>"]
    return "\n".join([*lines, "</html>\n"])


def _tally(record: Record) -> str:
    found = results.summary(record)
    return "{score:.0%}, with {wins} won, {draws} drawn and {losses} lost".format(**found)


def _mistakes(standing: Standing) -> Iterator[str]:
    grade, start = standing.grade, standing.record[0][0].start
    yield f"<p>Of its {grade['moves']} moves, {grade['mistakes']} gave away a win or a draw.</p>"
    if grade["worst"]:
        yield "<p>The ring marks its move, and the star a better one. Columns count from 1.</p>"
    yield "<section>"
    for mistake in grade["worst"]:
        before = Position(mistake["position"], start.cols, start.rows)
        move, advice = in_words(mistake)
        caption = f"As {_COLOURS[before.turn - 1]}, it {move} {advice}"
        yield _figure(before.after(mistake["played"]), caption, mistake["better"])
    yield "</section>"


def _game(game: Game, side: int) -> str:
    result, colour = _RESULTS[game.result(side)], _COLOURS[side != game.side_at(0)]
    how = "" if game.end.over else " by forfeit"
    moves = f": {game.end}" if game.end.moves else "."
    return _figure(game.end, f"{result}{how}, as {colour}{moves}")


def _figure(position: Position, caption: str, better: int | None = None) -> str:
    moves = position.moves
    columns: list[list[str]] = [[] for _ in range(position.cols)]  # each from the bottom
    for at, column in enumerate(moves):
        last = " last" if at == len(moves) - 1 else ""
        columns[column].append(f'<td class="{_COLOURS[at % 2]}{last}">{at + 1}')
    if better is not None:
        columns[better].append('<td class="better">★')
    rows = [_cells(columns, height) for height in reversed(range(position.rows))]
    rows.append("".join(f"<th>{column + 1}" for column in range(position.cols)))
    table = "".join(f"<tr>{row}" for row in rows)
    return f"<figure><table>{table}</table><figcaption>{escape(caption)}</figcaption></figure>"


def _cells(columns: Sequence[Sequence[str]], height: int) -> str:
    return "".join(column[height] if height < len(column) else "<td>" for column in columns)
