"""The one reader of moves, as people type them and other programs write them.

Each notation is a grammar over the kinds of a text's tokens, and must account for all of them.
A text is refused if it fits none, or has two readings. docs/notations.md lists them.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from connect4.notation import drawn_boards, tokens
from connect4.notation.tokens import COMMENT, Token, plain
from firmware.game.rules import MAX_MOVES, Grid
from firmware.game.variants import RULES

_WIDEST_WITH_DIGITS = 9
_WIDEST_WITH_SCORES = 7  # no solver scores a wider board

_REMARK = "(?:(?:<word>|<either>)(?:<date>)?)*"
_LETTERS = "(?:<letter>|<either>|<letters>)+"
_RESULT = "(?:<result>|<score>|<decimal>)?"
_END = _REMARK + _RESULT + _REMARK
_GRAMMARS = (
    f"((?:<digits>)+){_END}",  # 4453    4 4 5 3 -2    44 53 a remark
    f"((?:<turn>(?:<digits>)+)+){_END}",  # 1. 4 4 2. 5 3 1-0
    f"((?:<square>)+){_END}",  # d1 d2 e1 c1
    f"((?:<turn>(?:<square>)+)+){_END}",  # 1. d1 d2 2. e1 c1
    # No remark can follow letters, since it is letters too.
    f"({_LETTERS}){_RESULT}",  # d d e c    ddec
    f"((?:<turn>{_LETTERS})+){_RESULT}",  # 1. d d 2. e c
    f"(){_END}",  # the empty board
)
_LINK = re.compile(r"\s*<?((?:https?://|[\w.:/-]*\?\w+=)[^\s>]*)>?(?:\s+(?:2[01]|1?\d)\s*$)?")
_SCORE = re.compile(r"2[01]|1?\d|[1-9]00+")  # a solver counts the discs that the winner has left
# After the moves, a solver prints a score for each column, or one with its nodes and time.
_FIGURES = r"(?:[ \t]+-?(?:{score})){{{cols}}}|[ \t]+-?(?:{score})(?:[ \t]+\d+(?:\.\d+)?){{1,2}}"
_NUMBER_IN_PROSE = re.compile(r"\d\d?|(?:19|20)\d\d")  # a longer one may be mistyped moves

_HOW_TO_WRITE = "write the moves with nothing between them, and a score with its sign"
_NOTATIONS = (
    "write digits (4453), a list (4,4,5,3), numbered turns (1. 4 4 2. 5 3), "
    "squares (d1 d2 e1 c1), a link (?pos=4453) or a drawn board"
)


class CountsFromZero(ValueError):
    """A line is refused for a column 0, and could be read if its columns count from 0."""


class Setup(NamedTuple):
    """What a text's moves are read as."""

    cols: int = 7
    rows: int = 6
    zero_based: bool = False
    rules: type[Grid] = Grid

    @property
    def columns(self) -> range:
        first = 0 if self.zero_based else 1
        return range(first, first + self.cols)


class Reading(NamedTuple):
    moves: bytes  # as the rules have them: a drop is its column from 0
    result: str = ""  # as it was written after the moves


def read(text: str, setup: Setup, may_have_score: bool = True) -> Reading:
    """A ValueError says what is wrong. Whether the moves can be played is left to the rules.

    Without `may_have_score`, every number that has no sign is moves.
    """
    text = plain(text)
    if link := _LINK.match(text):
        _, end = _parse(" " * link.end() + text[link.end() :], ["()" + _END], setup)
        return Reading(_link(link[1], setup), _result_in(end))
    if may_have_score and _is_from_a_solver(text, setup):
        text = text.split()[0]
    moves, end = _parse(text, _GRAMMARS, setup)
    kinds = {token.kind for token in moves}
    if not moves:
        _check_empty(text, end)
    if kinds <= {"digits"}:
        _check_end(moves, end, setup)
    if kinds == {"digits"}:
        found = _list(moves, setup, may_have_score and setup.cols <= _WIDEST_WITH_SCORES)
    else:
        _check_brackets(moves[1:], [])
        found = _turns(moves, setup) if "turn" in kinds else _moves(moves, setup)
    return Reading(found, _result_in(end))


def read_moves(text: str, cols: int = 7, rules: type[Grid] = Grid) -> bytes:
    """Of a text in which every number is a move."""
    return read(text, Setup(cols, rules=rules), may_have_score=False).moves


def read_line(
    line: str, cols: int = 7, rows: int = 6, zero_based: bool = False, rules: type[Grid] = Grid
) -> bytes:
    """The same where a score may follow. A drawn board gives moves that lead to it."""
    if is_board(line, cols, rows):
        return drawn_boards.read(plain(line), cols, rows)
    return read(line, Setup(cols, rows, zero_based, rules)).moves


def read_game(
    line: str, cols: int = 7, rows: int = 6, zero_based: bool = False, rules: type[Grid] = Grid
) -> bytes:
    """The same where the order of the moves matters."""
    if is_board(line, cols, rows):
        raise ValueError("a board does not say in which order it was played; give the moves")
    return read_line(line, cols, rows, zero_based, rules)


def write(moves: Iterable[int], cols: int = 7, rules: type[Grid] = Grid) -> str:
    """The plain move string."""
    return ("" if cols <= _WIDEST_WITH_DIGITS else ",").join(map(rules.word, moves))


def is_board(text: str, cols: int = 7, rows: int = 6) -> bool:
    """Whether it gives the cells, and so not the order of the moves."""
    return len(text) <= tokens.MAX_TEXT and drawn_boards.is_drawing(plain(text), cols, rows)


def continues_board(above: str, line: str, cols: int) -> bool:
    """Whether it could be the next of a board's several lines, or with none above, the first."""
    is_short = len(above) + len(line) < tokens.MAX_TEXT
    return is_short and drawn_boards.continues(plain(above), plain(line), cols)


def is_comment(line: str) -> bool:
    return bool(re.fullmatch(r"[\s\ufeff\"]*(?:#|//).*\s*", line))


def _is_from_a_solver(text: str, setup: Setup) -> bool:
    """Whether figures follow a string of moves, which cannot all be more groups of moves."""
    figures = _FIGURES.format(score=_SCORE.pattern, cols=setup.cols)
    if setup.cols > _WIDEST_WITH_SCORES or not re.fullmatch(rf"\d+(?:{figures})\s*", text):
        return False
    runs = tokens.split(text)
    if _is_even(runs) or _is_even(runs[:-1]):  # a list, perhaps with one score
        return False
    columns = set(map(str, setup.columns))
    return any(not set(run.text) <= columns for run in runs[1:])


def _with_remark(found: list[Token], setup: Setup) -> Iterator[Token]:
    """After a word, a number or a letter that cannot be a move is a word too."""
    is_remark = False
    for token in found:
        yield token._replace(kind="word") if is_remark and _is_no_move(token, setup) else token
        is_remark = is_remark or token.kind == "word" and token.text.isalpha()


def _is_no_move(token: Token, setup: Setup) -> bool:
    if token.kind == "letter":
        return ord(token.text) - ord("a") >= setup.cols
    if not _NUMBER_IN_PROSE.fullmatch(token.text) or token.kind != "digits":
        return False
    return any(int(word) not in setup.columns for word in _words(token, setup))


def _parse(text: str, grammars: Iterable[str], setup: Setup) -> tuple[list[Token], list[Token]]:
    """The tokens of the moves, and those of the result or remark."""
    found = list(_with_remark(tokens.split(text), setup))
    kinds = "".join(f"<{token.kind}>" for token in found)
    matches = filter(None, (re.match(grammar, kinds) for grammar in grammars))
    best = max(matches, key=re.Match.end)
    count, fitting = best[1].count("<"), best[0].count("<")
    if 0 < count < len(found) and found[count].kind != "result" and not found[count].gap:
        before = sum(len(_words(token, setup)) for token in found[:count] if token.kind != "turn")
        raise _misfit(
            found[count], f"move {before + 1} is {found[count].text[:20]!r}, not a column"
        )
    if fitting < len(found):
        if found[fitting].kind == "brace":
            raise _misfit(found[fitting], "the braces of a comment do not pair up")
        if fitting > count:
            advice = "put comments in braces or after #"
            why = f"it could be a move, yet follows {found[count].text[:20]!r}; {advice}"
            raise _misfit(found[fitting], why)
        raise _misfit(found[fitting], _NOTATIONS)
    return found[:count], found[count:]


def _misfit(token: Token, why: str) -> ValueError:
    place = f"{token.text[:20]!r} (character {token.at + 1})"
    return ValueError(f"it fits no notation at {place}: {why}")


def _result_in(end: list[Token]) -> str:
    return next((token.text for token in end if token.kind == "result"), "")


def _check_empty(text: str, end: list[Token]) -> None:
    """A score or a remark stands where it would after no moves: after a space."""
    is_remark = text[:1].isspace() and all(token.kind != "either" for token in end)
    if not (is_remark if end else re.fullmatch(r"[\s\[\]]*", text)):
        raise ValueError(f"it has no moves; {_NOTATIONS}")


def _check_end(moves: list[Token], end: list[Token], setup: Setup) -> None:
    """Refuse a list that may go on in what looks like a result: 4/4 1/2, or 4,4,5.3."""
    if not end or end[0].text == "1/2-1/2" or len(moves) == 1 and len(moves[0].text) > 1:
        return
    has_clear_sign = end[0].text[0] in "+-" and not _is_broken(end[0])
    digits = re.findall(r"\d", end[0].text)
    if digits and not has_clear_sign and all(int(digit) in setup.columns for digit in digits):
        raise ValueError(f"{end[0].text} may be a score or more moves; {_HOW_TO_WRITE}")


def _check_brackets(moves: list[Token], allowed: list[Token]) -> None:
    for token in moves:
        if re.search(r"[(\[]", token.gap) and token not in allowed:
            raise _misfit(token, "in brackets it may be a variation; put that in braces")


def _list(runs: list[Token], setup: Setup, may_have_score: bool) -> bytes:
    """Runs of digits, of which the last may be a score."""
    dotted = [run for run in runs[1:] if "." in run.gap]
    if 0 < len(dotted) < len(runs) - 1:
        raise _misfit(dotted[0], "a dot stands before it, but the turns do not begin at 1")
    if not re.search(r"[(\[]", runs[0].gap):
        replies = runs[1::2]  # some write the second player's moves in brackets
        _check_brackets(runs, replies if all("(" in run.gap for run in replies) else [])
    if not may_have_score:
        return _moves(runs, setup)
    has_score = _may_be_score(runs[:-1], runs[-1]) and _is_even(runs[:-1])
    is_whole = _is_even(runs)
    if has_score:  # a break inside a group hides its length
        is_whole = (is_whole or any(map(_is_broken, runs[1:-1]))) and "]" not in runs[-1].gap
    if not (has_score or is_whole):
        raise ValueError(f"{runs[-1].text[:20]} may be a score or more moves; {_HOW_TO_WRITE}")
    if not has_score:
        return _moves(runs, setup)
    moves = _moves(runs[:-1], setup)
    if is_whole and all(int(digit) in setup.columns for digit in runs[-1].text):
        both = f"({write(_moves(runs, setup))}) or a score after {write(moves) or 'no move'}"
        raise ValueError(f"it may be a list of moves {both}; {_HOW_TO_WRITE}")
    return moves


def _is_broken(token: Token) -> bool:
    """Whether a line break or a comment stands before it, as they may anywhere in a string."""
    return "\n" in token.gap or COMMENT in token.gap


def _is_even(runs: list[Token]) -> bool:
    """Whether it is one string, or at least two groups of one length and perhaps a shorter one."""
    if all(map(_is_broken, runs[1:])):
        return True
    *lengths, last = (len(re.findall(r"\d", run.text)) for run in runs)
    return len(set(lengths)) == 1 and (last == lengths[0] or last < lengths[0] and len(lengths) > 1)


def _may_be_score(runs: list[Token], last: Token) -> bool:
    """It is on the moves' line, and set apart otherwise than they are from each other."""
    gap = last.gap.replace(COMMENT, "")
    if not (_SCORE.fullmatch(last.text) and re.fullmatch(r"[\])]*[ \t,;]+", gap)):
        return False
    if sum(len(run.text) for run in runs) <= 1 and "]" not in gap:
        return gap.isspace() and int(last.text) <= len(runs) + 1  # so early, none is higher
    return gap.strip(" ") not in [run.gap.strip(" ") for run in runs[1:] if not _is_broken(run)]


def _turns(found: list[Token], setup: Setup) -> bytes:
    """A number counts turns of two moves, or single moves. `2...` is before a turn's second."""
    if len(found) == 2 and found[1].kind == "digits" and not found[1].gap:
        raise ValueError(f"it may be a list with a dot or a numbered turn; {_HOW_TO_WRITE}")
    moves = _moves([token for token in found if token.kind != "turn"], setup)
    numbers, count = [], 0
    for token in found:
        if token.kind == "turn":
            numbers.append((token, count))
        else:
            count += len(_words(token, setup))
    is_single = len(numbers) == count and all(t.text[:-1] == str(n + 1) for t, n in numbers)
    if is_single:
        return moves
    for token, before in numbers:
        due = f"{before // 2 + 1}{'...' if before % 2 else '.'}"
        is_second = ".." in token.text
        if token.text.strip(". )").lstrip("0") != due.strip(".") or is_second != before % 2:
            raise _misfit(token, f"after {write(moves[:before], setup.cols)} comes turn {due}")
    if count > numbers[-1][1] // 2 * 2 + 2:
        raise _misfit(found[-1], "the last turn has more than two moves")
    return moves


def _words(token: Token, setup: Setup) -> list[str]:
    """One for each move."""
    if token.kind == "digits":
        number = r"\d" if setup.cols <= _WIDEST_WITH_DIGITS else r"\d{1,9}"
        return re.findall(rf"\D?{number}", token.text)
    return [token.text] if token.kind == "square" else list(token.text)


def _moves(found: list[Token], setup: Setup) -> bytes:
    words = [word for token in found for word in _words(token, setup)]
    if len(words) > MAX_MOVES:
        raise ValueError(f"it has {len(words):,} moves, and no game has more than {MAX_MOVES}")
    read_one = _by_number if found and found[0].kind == "digits" else _by_letter
    moves = bytearray()
    for number, word in enumerate(words, 1):
        try:
            moves.append(read_one(word, moves, setup))
        except ValueError as error:
            fault = f"move {number} is {word[:20]!r}, {error}"
            if all(each.isdecimal() and int(each) < setup.cols for each in words):
                shifted = write(map(int, words), setup.cols)
                raise CountsFromZero(f"{fault}. If it counts from 0, it is {shifted}") from None
            raise ValueError(fault) from None
    return bytes(moves)


def _by_number(word: str, earlier: bytearray, setup: Setup) -> int:
    letter, columns = word[0] if word[0].isalpha() else "", setup.columns
    if (number := int(word.removeprefix(letter))) in columns:
        if not letter:
            return columns.index(number)
        for rules in (setup.rules, *RULES.values()):
            moves = {rules.word(move): move for move in range(256)}
            if (move := moves.get(f"{letter}{columns.index(number) + 1}")) is None:
                continue
            if rules is not setup.rules:
                only = f"which is for the rules {rules.NAME}, not {setup.rules.NAME}"
                raise ValueError(f"{rules.phrase(move)}, {only}")
            return move
    raise ValueError(f"not a column from {columns[0]} to {columns[-1]}")


def _by_letter(word: str, earlier: bytearray, setup: Setup) -> int:
    """Letters are columns from a. A row, if given, counts from 1 at the bottom."""
    column, row = ord(word[0]) - ord("a"), word[1:].lstrip("0") or word[1:]
    if column >= setup.cols:
        raise ValueError(f"not a column from a to {chr(ord('a') + setup.cols - 1)}")
    lands = earlier.count(column) + 1
    if row and row != str(lands) and lands <= setup.rows:
        raise ValueError(f"but that disc lands in row {lands}")
    return column


def _link(address: str, setup: Setup) -> bytes:
    query = parse_qs(urlsplit(address).query, keep_blank_values=True)
    moves = query.get("pos", []) + query.get("moves", [])
    if len(moves) != 1:
        raise ValueError(f"the link has {'more than one' if moves else 'no'} pos= or moves=")
    cols, rows = query.get("cols", [setup.cols])[0], query.get("rows", [setup.rows])[0]
    if f"{cols}x{rows}" != f"{setup.cols}x{setup.rows}":
        raise ValueError(f"the link is for {cols}x{rows}, not {setup.cols}x{setup.rows}")
    if (rules := query.get("rules", [setup.rules.NAME])[0]) != setup.rules.NAME:
        raise ValueError(f"the link is for the rules {rules[:20]!r}, not {setup.rules.NAME}")
    found, _ = _parse(plain(moves[0]), ["((?:<digits>)*)"], setup)
    return _moves(found, setup._replace(zero_based=False))
