"""The one reader of positions, as people type them and other programs write them.

Each notation is a pattern for a whole line, with its moves in the group `moves`. A line is refused
if it fits none, or if two give different moves. docs/simulator.md lists them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from connect4.notation import drawn_boards

_IGNORED = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\ufe0f\"'`‘’“”"))
_MINUS = {ord("−"): "-"}
_WIDEST_WITH_DIGITS = 9

# What stands between moves. A dash after a space and before a digit is a sign.
_MARK = r"(?:[,;:/|_·>→]|(?<=\w)[-–—]|[-–—](?!\d))"
_GAP = rf"(?:\s|{_MARK})++"
_EDGE = rf"(?:\s|{_MARK})*+"
_OPEN, _CLOSE = r"[\[({]", r"[\])}]"

# What may follow the moves.
_BEFORE = r"[\s,;]++"
_DRAW = r"(?:1/2[-–]1/2|1⁄2[-–]1⁄2)"  # the second is ½-½, once normalised
_RESULT = rf"(?:1[-–]0|0[-–]1|{_DRAW})"
_SIGNED = r"[-+]\d++(?:\.\d++)?"
_SMALL = r"(?:2[01]|1?\d)"  # a solver's score counts the discs that the winner has left
_FIGURES = rf"(?:{_BEFORE}[-+]?\d++(?:\.\d++)?)*"  # such as a solver's nodes and time
_COMMENT = r"\s*+(?:#|//).*"
_WORDS = rf"(?!{_OPEN}?\d|{_MARK}|[-–—.]|(?:and|then)\W++\d).+"
_END = rf"(?:{_COMMENT}|{_EDGE}\.?\s*|(?::?{_BEFORE}|\s++[-–—]\s++){_WORDS})"
# One word and then a digit is a list that goes on, with a slip in it.
_NO_SLIP = rf"(?!:?{_BEFORE}[^\W\d]++(?:{_BEFORE})?\d\b)"
_CLEAR_SCORE = rf"{_BEFORE}(?:{_RESULT}|{_SIGNED}{_FIGURES}|[01]\.\d++)"
_LIST_END = rf"(?:{_CLEAR_SCORE}{_END}|{_NO_SLIP}{_END})"
_ANY_SCORE = rf"(?:{_BEFORE}{_RESULT}|{_FIGURES})"

_ITEM = r"(?:\d|\(\d\))"  # some write the second player's moves in brackets
_SQUARE = r"[a-z]\d++[!?+]*+"
_TURN = r"\d++[.)]\s*+"
_BRACKETS = rf"{_OPEN}++(?:\d|{_GAP})*+{_CLOSE}++"


class CountsFromZero(ValueError):
    """A line is refused for a column 0, and could be read if its columns count from 0."""


class _Board(NamedTuple):
    cols: int
    rows: int
    first: int  # the number of the left column


class _Notation(NamedTuple):
    name: str
    pattern: str
    read: Callable[[str, _Board], bytes]


def read_moves(text: str, cols: int = 7) -> bytes:
    """The 0-based columns in a text that holds moves alone. A ValueError says what is wrong."""
    return _read(_plain(text), _MOVES_ALONE, _Board(cols, 6, 1))


def read_line(line: str, cols: int = 7, rows: int = 6, zero_based: bool = False) -> bytes:
    """The same where a score or a remark may follow. A drawn board gives moves that lead to it."""
    if is_board(line, cols, rows):
        return drawn_boards.read(_plain(line), cols, rows)
    return _read(_plain(line), _LINES, _Board(cols, rows, 0 if zero_based else 1))


def read_game(line: str, cols: int = 7, rows: int = 6, zero_based: bool = False) -> bytes:
    """The same where the order of the moves matters."""
    if is_board(line, cols, rows):
        raise ValueError("a board does not say in which order it was played; give the moves")
    return read_line(line, cols, rows, zero_based)


def is_board(text: str, cols: int = 7, rows: int = 6) -> bool:
    """Whether it gives the cells, and so not the order of the moves."""
    return drawn_boards.is_drawing(_plain(text), cols, rows)


def continues_board(above: str, line: str, cols: int) -> bool:
    """Whether it could be the next of a board's several lines, or with none above, the first."""
    return drawn_boards.continues(_plain(above), _plain(line), cols)


def is_comment(line: str) -> bool:
    return bool(re.fullmatch(_COMMENT, _plain(line)))


def _plain(text: str) -> str:
    """Without quotes, and with ordinary digits and spaces for full-width and unusual ones."""
    return unicodedata.normalize("NFKC", text).translate(_IGNORED | _MINUS)


def _read(line: str, notations: Iterable[_Notation], board: _Board) -> bytes:
    if not line or line.isdecimal():  # the usual lines, which spares compiling the patterns
        return _digits(line, board)
    readings: dict[bytes, str] = {}
    faults: list[ValueError] = []
    for name, pattern, read in notations:
        if found := re.fullmatch(pattern, line, re.IGNORECASE):
            try:
                readings.setdefault(read(found["moves"], board), name)
            except ValueError as fault:
                faults.append(fault)
    if len(readings) > 1:
        both = (f"{name} ({_written(moves) or 'no move'})" for moves, name in readings.items())
        raise ValueError(f"it may be {' or '.join(both)}; {_HOW_TO_WRITE}")
    if not readings:
        raise faults[0] if faults else ValueError(_why_none_fits(line, board))
    return next(iter(readings))


def _why_none_fits(line: str, board: _Board) -> str:
    if slip := re.match(r"\s*(\d+)([^\W\d])", line):
        return _no_column(len(slip[1]) + 1, slip[2], board)
    if groups := re.fullmatch(rf"{_EDGE}(?:\d++{_GAP})+(\d++){_EDGE}", line):
        return f"{groups[1]} may be a score or more moves; {_HOW_TO_WRITE}"
    return (
        "it fits no notation: digits (4453), a list (4,4,5,3), numbered turns (1. 4 4 2. 5 3), "
        "squares (d1 d2 e1 c1), a link (?pos=4453) or a drawn board"
    )


def _no_column(number: int, written: str, board: _Board) -> str:
    last = board.first + board.cols - 1
    return f"move {number} is {written!r}, not a column from {board.first} to {last}"


def _written(moves: Iterable[int]) -> str:
    return "".join(str(column + 1) for column in moves)


def _digits(text: str, board: _Board) -> bytes:
    written = re.findall(r"\d" if board.cols <= _WIDEST_WITH_DIGITS else r"\d+", text)
    numbers = [int(each) for each in written]
    for move, number in enumerate(numbers, 1):
        if not 0 <= number - board.first < board.cols:
            fault = _no_column(move, written[move - 1], board)
            if max(numbers) < board.cols:
                raise CountsFromZero(f"{fault}. If it counts from 0, it is {_written(numbers)}")
            raise ValueError(fault)
    return bytes(number - board.first for number in numbers)


def _squares(text: str, board: _Board) -> bytes:
    """Letters are columns from a. A row, if given, counts from 1 at the bottom."""
    moves = bytearray()
    for move, (letter, row) in enumerate(re.findall(r"([a-z])(\d*)", text.lower()), 1):
        column = ord(letter) - ord("a")
        if column >= board.cols:
            last = chr(ord("a") + board.cols - 1)
            raise ValueError(f"move {move} is {letter + row!r}, not a column from a to {last}")
        moves.append(column)
        lands = moves.count(column)
        if row and int(row) != lands and lands <= board.rows:
            raise ValueError(f"move {move} is {letter + row!r}, but that disc lands in row {lands}")
    return bytes(moves)


def _turns(text: str, board: _Board) -> bytes:
    _, *parts = re.split(r"(?<![\w])(\d+)[.)]", text)
    read = _squares if re.search("[a-zA-Z]", text) else _digits
    moves = read(" ".join(parts[1::2]), board)
    if [int(number) for number in parts[::2]] != list(range(1, len(parts) // 2 + 1)):
        raise ValueError(f"the turns are numbered {', '.join(parts[::2])}")
    lengths = [len(re.findall("[a-zA-Z]" if read is _squares else r"\d", t)) for t in parts[1::2]]
    if max(lengths) > min(lengths[:-1], default=2):
        raise ValueError(f"turn {lengths.index(1) + 1} lacks a move")
    return moves


def _link(text: str, board: _Board) -> bytes:
    query = parse_qs(urlsplit(text).query, keep_blank_values=True)
    moves = query.get("pos") or query.get("moves")
    if not moves:
        raise ValueError("the link has no pos= or moves=")
    cols, rows = query.get("cols", [board.cols])[0], query.get("rows", [board.rows])[0]
    if f"{cols}x{rows}" != f"{board.cols}x{board.rows}":
        raise ValueError(f"the link is for {cols}x{rows}, not {board.cols}x{board.rows}")
    return _read(moves[0], [_DIGITS_ALONE], board._replace(first=1))


def _numbered(move: str) -> str:
    turn = rf"{_TURN}{move}(?:(?:{_GAP})?{move})?(?![\d)]|\.\s*\w)"
    return rf"\s*+(?P<moves>(?=0?1[.)]){turn}(?:{_GAP}{turn})*)"


_HOW_TO_WRITE = "write the moves with nothing between them, and a score with its sign"
_SQUARES = rf"\s*+{_OPEN}?(?P<moves>{_SQUARE}(?:(?:{_GAP})?{_SQUARE})*+){_CLOSE}?"
_LETTERS = rf"\s*+{_OPEN}?(?P<moves>[a-l]++|[a-l](?:{_GAP}[a-l])++){_CLOSE}?"
_LINK = r"\s*+<?(?P<moves>(?:https?://|[\w.:/-]*+\?)[^\s>]++)>?"
# A lone letter, or one with a row, is a move and never the start of a remark.
_SQUARES_END = rf"(?!{_GAP}[a-z](?:\d|\b(?!\s++[a-z]{{2}}))){_LIST_END}"
_DIGITS_ALONE = _Notation(
    "digits",
    rf"(?!\s*1[.)](?:\s|.*\s2[.)]))(?P<moves>(?:\d|\.|{_GAP}|{_OPEN}|{_CLOSE})*+)",
    _digits,
)
_MOVES_ALONE = (
    _DIGITS_ALONE,
    _Notation("numbered turns", rf"{_numbered('[0-9]')}{_EDGE}", _turns),
    _Notation("numbered squares", rf"{_numbered(_SQUARE)}{_EDGE}", _turns),
    _Notation("squares", rf"{_SQUARES}{_EDGE}", _squares),
    _Notation("letters", rf"{_LETTERS}{_EDGE}", _squares),
    _Notation("a link", rf"{_LINK}\s*", _link),
)
_LINES = (
    # 4453    4453 -2    4453 1-0    4453 a remark
    _Notation("a string of moves", rf"{_EDGE}(?P<moves>\d++)(?:{_CLEAR_SCORE})?{_END}", _digits),
    # 4 4 5 3    4,4,5,3 -2
    _Notation(
        "a list of moves",
        rf"{_EDGE}(?P<moves>{_ITEM}(?:(?!\s++{_DRAW}){_GAP}{_ITEM})++){_LIST_END}",
        _digits,
    ),
    # 4 4 5 3 1-0    4 4 5 3 0.5
    _Notation(
        "a list and a result",
        rf"{_EDGE}(?P<moves>\d(?:{_GAP}\d)+?){_BEFORE}(?:{_RESULT}|[01]\.\d++){_END}",
        _digits,
    ),
    # 4,4,5,3 0    44-53 0: the gap before the score differs from those between the moves
    *(
        _Notation(
            "a list and a score",
            rf"\s*+(?P<moves>\d{{{n}}}(?P<gap>{_GAP})\d{{{n}}}(?:(?P=gap)\d{{1,{n}}})*+)"
            rf"(?!(?P=gap) *+\d)\s++\d++{_NO_SLIP}{_END}",
            _digits,
        )
        for n in range(1, 5)
    ),
    # 4.4.5.3
    _Notation(
        "a list with dots",
        rf"\s*+(?P<moves>\d++(?:\.\d++)++|\d(?:\. \d){{2,}}+){_LIST_END}",
        _digits,
    ),
    # 44 53 6    121 212: at least two groups of one length, and the last may be shorter
    *(
        _Notation(
            "a list of groups",
            rf"{_EDGE}(?P<moves>\d{{{n}}}(?:{_GAP}\d{{{n}}})++(?:{_GAP}\d{{1,{n}}})?+){_LIST_END}",
            _digits,
        )
        for n in range(2, 11)
    ),
    # 4 1: after one move, no score is above 2
    _Notation("a move and a score", rf"\s*+(?P<moves>\d)\s++[012]{_NO_SLIP}{_END}", _digits),
    # 44 1    4453 2.5    4453 (2)    4453 900
    _Notation(
        "a string and a score",
        rf"{_EDGE}(?P<moves>\d{{2,}}+){_GAP}"
        rf"(?:{_SMALL}|\d++\.\d++|\([-+]?{_SMALL}\)|[1-9]00+){_END}",
        _digits,
    ),
    # 4453 3 1234 567    44 0 1234 567: shorter ones are more likely a list
    _Notation(
        "a string and a solver's figures",
        rf"\s*+(?P<moves>\d{{3,}}+|\d\d(?={_BEFORE}1?[089]\b)){_BEFORE}{_SMALL}{_FIGURES}{_END}",
        _digits,
    ),
    # [4, 4, 5, 3] 2    (4, 4) (5, 3)
    _Notation(
        "a list in brackets",
        rf"\s*+(?P<moves>{_BRACKETS}(?:{_EDGE}{_BRACKETS})*+){_ANY_SCORE}{_END}",
        _digits,
    ),
    # An empty line, or a score or words that stand where they would after no moves
    _Notation(
        "the empty board",
        rf"(?P<moves>)(?:\s*|\s++(?:[01]|{_SIGNED}{_FIGURES})\s*|\s++(?=\D*[m-z])[^\d?]++)",
        _digits,
    ),
    # 1. 4 4 2. 5 3 1/2-1/2
    _Notation("numbered turns", _numbered(rf"(?!{_DRAW})\d") + _LIST_END, _turns),
    # 1. d1 d2 2. e1 c1 0-1    1. d d 2. e c
    _Notation("numbered squares", _numbered(rf"(?:{_SQUARE}|[a-l]\b)") + _SQUARES_END, _turns),
    # d1 d2 e1 c1
    _Notation("squares", rf"{_SQUARES}(?:{_BEFORE}{_SMALL})?{_SQUARES_END}", _squares),
    # d d e c    ddec: words cannot follow, since they are letters too
    _Notation("letters", rf"{_LETTERS}(?:{_CLEAR_SCORE})?(?:{_COMMENT}|{_EDGE})", _squares),
    # https://connect4.gamesolver.org/?pos=4453
    _Notation("a link", rf"{_LINK}{_ANY_SCORE}{_END}", _link),
)
