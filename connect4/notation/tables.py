"""CSV with a game in each row, as a program writes it or a spreadsheet saves it."""

import contextlib
import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from connect4.notation import games, spreadsheet
from connect4.notation.games import BadGame, Game
from connect4.notation.lines import Line, game_in
from connect4.notation.move_strings import Setup
from connect4.notation.tokens import MAX_TEXT

Row = tuple[int, list[str]]  # with the number of its first line

_SEPARATORS = ",;\t|:~^ "
_IN_PROSE = ": "  # these are separators only under a clear header
_MOST_COLUMNS = 100  # that are searched for moves
_MOST_LINES = 50  # of one row
_FEWEST_MOVES = 4  # in a column that is known by its content
_GROUP = 10  # a spreadsheet rounds a longer number
_DATE = re.compile(
    r"""( \d\d? ([-./]) \d\d? \2 \d{2,4}  |  \d{4} ([-./]) \d\d? \3 \d\d?
        | \d\d? \W+ [^\W\d]{3,9} \W+ \d{2,4} ) ( [ T] .* )?""",
    re.VERBOSE,
)
_ROUNDED = re.compile(r"\d[.,]?\d*[eE]\+\d+|\d[.,]\d+[eE]\d\d|[1-9]{15}0+")
_RESULT = re.compile(r"1-0|0-1|1/2-1/2|½-½")
_NAME = re.compile(r"[^\W\d_].*")
_QUOTE = "put quotes around a cell that holds the separator"


class Layout(NamedTuple):
    separator: str
    start: int  # the number of the first line that may hold a game
    header: list[str]  # empty if there is none
    facts: dict[int, str]  # by column
    moves: int  # their column


def layout_of(head: list[Line], setup: Setup) -> Layout | None:
    """From a file's first lines, if they are a table. Raises ValueError if that is ambiguous."""
    head = [(number, line) for number, line in head if len(line) < MAX_TEXT // 10]
    tables = {separator: list(_rows(head, separator)) for separator in _SEPARATORS}
    headers = [
        (separator, at)
        for separator, rows in tables.items()
        for at, (_, cells) in enumerate(rows)
        if _is_header(cells, separator, setup)
    ]
    if headers:
        separator, at = max(headers, key=lambda each: _merit(tables[each[0]][each[1] :]))
        (number, header), *rows = tables[separator][at:]
        facts = _facts_in(header)
        named = [column for column, fact in facts.items() if fact == "moves"]
        if (moves := _column_of_moves(rows, named, facts, setup)) is not None:
            return Layout(separator, number + 1, header, facts, moves)
    for separator, rows in tables.items():
        wide = [row for row in rows if len(row[1]) > 1]
        if separator not in _IN_PROSE and 2 * len(wide) >= len(rows):
            if layout := _without_header(separator, wide, head, setup):
                return layout
    return None


def read(lines: Iterable[Line], layout: Layout, setup: Setup) -> Iterator[Game | BadGame]:
    for number, cells in _rows(lines, layout.separator):
        text = _cell(cells, layout.moves)
        is_comment = cells[0].startswith("#") and not text[:1].isalnum()
        is_title = number < layout.start and not _games_in([text], setup)
        if not is_title and cells != layout.header and not is_comment:
            try:
                yield _game(cells, layout, setup, f"Line {number}")
            except ValueError as error:
                yield BadGame.of_error(f"Line {number}", error, text)


def write(all_games: Iterable[Game]) -> Iterator[str]:
    """The result is the winner's colour, since a spreadsheet takes 1-0 for a date."""
    # Without a byte order mark, Excel reads UTF-8 as something else.
    yield "\ufeff" + _line([*Game(b"").facts(), "Winner", "Moves"])
    for game in all_games:
        winner = game.colour_of(game.winner) if game.winner else "draw" * (game.winner == 0)
        starts = range(0, len(game.moves), _GROUP)
        groups = (game._replace(moves=game.moves[at : at + _GROUP]).move_string for at in starts)
        first, second = map(spreadsheet.as_text, game.names)
        facts = game._replace(names=(first, second)).facts().values()
        yield _line([*facts, winner, " ".join(groups).replace(",", " ")])


def _line(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _rows(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    """Those that are not blank. A quote that is never closed costs only its own line."""
    lines, ahead = iter(lines), deque[Line]()
    while True:
        ahead.extend(islice(lines, _MOST_LINES - len(ahead)))
        if not ahead:
            return
        texts = (line + "\n" for _, line in ahead)
        reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
        number, first = ahead[0]
        try:
            cells, count = next(reader), reader.line_num
        except csv.Error:
            cells, count = next(csv.reader([first], delimiter=separator, skipinitialspace=True)), 1
        for _ in range(count):
            ahead.popleft()
        cells = [first] if len(first) > MAX_TEXT else [cell.strip() for cell in cells]
        if any(cells):
            yield number, cells


def _cell(cells: list[str], column: int) -> str:
    """As moves, which a spreadsheet may have saved as ="4453" or 4453.00."""
    text = cells[column] if column < len(cells) else ""
    return re.sub(r'^="(.*)"$|^(\d{3,})[.,]0+$', r"\1\2", text)


def _is_header(cells: list[str], separator: str, setup: Setup) -> bool:
    """Neither a comment, nor the row of a game whose players are called Yellow and Red."""
    facts = set(_facts_in(cells).values())
    if not facts or cells[0].startswith("#") and (len(cells) == 1 or separator in _IN_PROSE):
        return False
    if separator in _IN_PROSE and not facts > {"moves"}:
        return False
    return not (
        any(re.fullmatch(r"\W*\d[\d\W]*", cell) for cell in cells) or _games_in(cells, setup)
    )


def _facts_in(header: list[str]) -> dict[int, str]:
    facts = {column: games.fact_named(cell) for column, cell in enumerate(header)}
    return {column: fact for column, fact in facts.items() if fact}


def _merit(rows: list[Row]) -> tuple[bool, int, int]:
    """Of the first row as the header of the others."""
    (_, header), *others = rows
    fitting = sum(len(cells) == len(header) for _, cells in others)
    return 2 * fitting >= len(others) > 0, len(set(_facts_in(header).values())), len(header)


def _column_of_moves(
    rows: list[Row], named: list[int], facts: dict[int, str], setup: Setup
) -> int | None:
    """One that is named so, unless that counts them. Else the one that holds games."""

    def cells(column: int) -> list[str]:
        return [text for _, row in rows if (text := _cell(row, column))]

    if long := [column for column in named if any(len(cell) > 2 for cell in cells(column))]:
        found = long
    else:
        others = {column for _, row in rows for column in range(len(row[:_MOST_COLUMNS]))}
        held = {column: _games_in(cells(column), setup) for column in sorted(others - facts.keys())}
        found = [column for column in held if 2 * len(held[column]) >= len(cells(column)) > 0]
        ended = [col for col in found if any(game.winner is not None for game in held[col])]
        results = [column for column, fact in facts.items() if fact in ("winner", "result")]
        if named and not found and any(map(cells, results)):
            raise ValueError(f"column {named[0] + 1} seems to count the moves, not to list them")
        found = ended or found or named
    if len(found) > 1:
        columns = " and ".join(str(column + 1) for column in found)
        raise ValueError(f"columns {columns} may each hold the moves; head only one of them Moves")
    return found[0] if found else None


def _games_in(cells: list[str], setup: Setup) -> list[Game]:
    """Without a digit, a name such as Gabe would be one."""
    found = []
    for cell in cells:
        if re.search(r"\d", cell) and not _DATE.fullmatch(cell):
            with contextlib.suppress(ValueError):
                found.append(games.from_facts([], cell, setup, ""))
    return [game for game in found if len(game.moves) >= _FEWEST_MOVES]


def _without_header(
    separator: str, rows: list[Row], head: list[Line], setup: Setup
) -> Layout | None:
    """The first two columns of words are the players, and dates and results are known by sight."""
    lines = [game_in(line, setup, True, "") for _, line in head if line.strip()]
    are_games = 2 * sum(isinstance(game, Game) for game in lines) > len(lines)
    if are_games and len(_columns_like(_NAME, rows)) < 2:
        return None  # they are move strings, with a list or a remark on each line
    if (moves := _column_of_moves(rows, [], {}, setup)) is None:
        return None
    # Above the games there may be a title, or a header in another language.
    rows = [
        row for row in rows if re.search(r"\d", _cell(row[1], moves)) and any(row[1][1:])
    ] or rows
    names = [column for column in _columns_like(_NAME, rows) if column != moves]
    facts = dict(zip(names, ("first", "second"), strict=False)) if len(names) > 1 else {}
    facts |= dict.fromkeys(_columns_like(_DATE, rows)[:1], "date")
    facts |= dict.fromkeys(_columns_like(_RESULT, rows)[:1], "result")
    return Layout(separator, rows[0][0], [], facts, moves)


def _columns_like(pattern: re.Pattern[str], rows: list[Row]) -> list[int]:
    """Those in which most cells fit."""
    fitting = (at for _, cells in rows for at, cell in enumerate(cells) if pattern.fullmatch(cell))
    return sorted(column for column, count in Counter(fitting).items() if 2 * count >= len(rows))


def _game(cells: list[str], layout: Layout, setup: Setup, place: str) -> Game:
    text, header = _cell(cells, layout.moves), layout.header
    if len(cells[0]) > MAX_TEXT:
        raise ValueError(f"it has more than {MAX_TEXT:,} characters")
    if header and any(cells[len(header) :]):
        raise ValueError(f"the row has more cells than the header; {_QUOTE}")
    if _ROUNDED.fullmatch(text):
        raise ValueError("a spreadsheet has rounded the moves; give their column the format Text")
    known = [(layout.facts.get(column), cell) for column, cell in enumerate(cells)]
    facts = [
        (fact, spreadsheet.from_text(cell)) for fact, cell in known if fact and fact != "moves"
    ]
    game = games.from_facts(facts, text, setup, place)
    if not text and (layout.moves >= len(cells) or not any(game.names) or not layout.header):
        raise ValueError("the row has no moves")
    after = layout.moves + 1
    is_unnamed = not _cell(header, after) and after not in layout.facts
    if is_unnamed and game.winner is None and re.fullmatch(r"[a-lp]?\d+", _cell(cells, after)):
        raise ValueError(f"the moves may go on in the next cell; {_QUOTE}")
    return game
