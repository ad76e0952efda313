"""The one reader of move strings, as people type and paste them. Columns in them count from 1."""

import re
import unicodedata

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))
_WRAPPING = re.compile(r"""[][(){}"'`‘’“”]""")
# A dash between two digits separates them. After a space and before a digit, it is a sign.
_SEPARATOR = r"(?:[\s,;:/|_.·>→]|(?<=\d)[-–—]|[-–—](?!\d))+"
_TURN_NUMBER = re.compile(r"(?<!\S)(\d{1,2})[.)]\s+(?=\d)", re.ASCII)
# What cannot be more moves: a comment, a word, a signed number, or a fraction such as 0.5.
_REMARK = re.compile(r"\s*(?:#|//)|[\s,;]+(?:[^-–—\d\s,;:/|_.·>→]|-\d|[01]\.\d+\s*$)")
_STRAY_WORD = r"[\s,;]+[^\W\d]+[\s,;]+\d\b"  # in a list that goes on after it
_HIGHEST_SCORE = 21  # a solver's score counts the discs that the winner has left
_HIGHEST_SCORE_AFTER_ONE_MOVE = 2


def read_moves(text: str, cols: int = 7) -> bytes:
    """The 0-based columns in a text that holds moves alone. A ValueError says what is wrong."""
    return _columns("".join(_groups(_plain(text))), cols)


def read_line(line: str, cols: int = 7) -> bytes:
    """The same for a line in which a score or a remark may follow the moves."""
    line = _plain(line)
    indented = line[:1].isspace()
    if indented and re.fullmatch(r"\s+(0|[-+]\d+|\D*[h-z]\D*)\s*", line):
        return b""  # the empty board, and what follows it
    if indented and line.strip() == "1":
        raise ValueError("1 may be a move, or the empty board's score; write '1' or ' +1'")
    line = line.strip()
    if wrapped := re.match(r"(\[[^]]*]|\([^)]*\))\s+(?![\[(])", line):
        line = wrapped[1]
    line = _WRAPPING.sub("", _without_turn_numbers(line)).strip()
    found = _REMARK.search(line, 1)
    moves, remark = (line[: found.start()], line[found.start() :]) if found else (line, "")
    is_list = re.fullmatch(rf"\d(?:{_SEPARATOR}\d)+", moves)
    if re.match(r"\W*(and|then)\W+\d", remark) or is_list and re.match(_STRAY_WORD, remark):
        raise ValueError("only digits and separators can stand between moves")
    if re.fullmatch(r"\d{2,}\s+\d+\.\d+", moves):
        moves = moves.split()[0]
    return _columns(_without_score(_groups(moves), re.findall(_SEPARATOR, moves), cols), cols)


def _plain(text: str) -> str:
    """Full-width digits and unusual spaces become the ordinary ones."""
    return unicodedata.normalize("NFKC", text).translate(_INVISIBLE)


def _without_turn_numbers(text: str) -> str:
    """`1. 4 4 2. 5 3` is `4 4 5 3`."""
    numbers = [int(number) for number in _TURN_NUMBER.findall(text)]
    if _TURN_NUMBER.match(text) and numbers == list(range(1, len(numbers) + 1)):
        return _TURN_NUMBER.sub("", text)
    if re.match(r"1[.)]\d[^.)]*\s2[.)]\d", text):
        raise ValueError("1 and 2 may be moves or the numbers of turns; write `1. 4 4 2. 5 3`")
    return text


def _groups(text: str) -> list[str]:
    text = _WRAPPING.sub("", _without_turn_numbers(text.strip()))
    return [group for group in re.split(_SEPARATOR, text) if group]


def _without_score(groups: list[str], separators: list[str], cols: int) -> str:
    """The moves among some groups of digits. Where there are two readings, it refuses."""
    if len(groups) < 2 or not all(group.isdecimal() for group in groups[:2]):
        return "".join(groups)
    first, second, last = groups[0], groups[1], groups[-1]
    width, columns = len(first), set("1234567"[:cols])
    all_columns = set("".join(groups)) <= columns
    even = all(len(group) == width for group in groups[:-1]) and len(last) <= width
    may_be_score = len(second) <= 2 and int(second) <= _HIGHEST_SCORE
    if len(groups) == 2:
        if not set(second) <= columns:
            is_list = width == len(second) == 1 and not separators[0].isspace()
            return first + second if is_list else first
        if len(second) < width and may_be_score:
            return first
        if width == 1:
            may_be_score = separators[0].isspace() and int(second) <= _HIGHEST_SCORE_AFTER_ONE_MOVE
        if len(second) == width and not may_be_score:
            return first + second
    elif width > 2 and may_be_score or width == 2 and not set(second) <= columns:
        return first  # more figures follow the score, such as a solver's nodes and time
    elif even or not all_columns:
        kinds = [re.sub(" +", " ", gap.strip() or gap) for gap in separators[: len(groups) - 1]]
        if len(set(kinds[:-1])) > 1 or kinds[-1] == kinds[0] or not kinds[-1].isspace():
            return "".join(groups)
        if not set(last) <= columns:
            return "".join(groups[:-1])
    raise ValueError(
        f"{last} may be a score or more moves; write the moves with nothing between them, "
        "and a score with its sign"
    )


def _columns(digits: str, cols: int) -> bytes:
    for number, digit in enumerate(digits, 1):
        if digit not in "1234567"[:cols]:
            raise ValueError(f"move {number} is {digit!r}, not a column from 1 to {cols}")
    return bytes(int(digit) - 1 for digit in digits)
