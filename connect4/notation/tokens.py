"""Splits a text of moves into tokens. Every character is in a token, a gap or a comment."""

import re
import unicodedata
from typing import NamedTuple

MAX_TEXT = 100_000  # characters in a line, or in a game
COMMENT = "\0"  # stands for each character of a comment or annotation, so that places hold

_IGNORED = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\ufe0f\"'`‘’“”"))
_REPLACED = str.maketrans("−–—⁄\r\0", "---/\n\ufffd")
_DEEPEST_VARIATION = 20

_COMMENTS = re.compile(
    r"""  \{ [^{}]* \}  |  (?: \# | // ) .*
        | \( (?= [^\d()]* [m-z] ) [^\d()]* \)  # words in brackets
        | \$ \d+  |  \+ (?! \d )
        | (?<= \w ) [!?]+  |  [!?]{2,}  |  !   # a lone ? may stand for a move that is not known
    """,
    re.VERBOSE,
)
_VARIATION = re.compile(r"\( [\s\0]* \d+ \. [^()]* \)", re.VERBOSE)
# 1.4.5.3 is a list with dots.
_FIRST_TURN = re.compile(r"[\s\0]* 0?1 (?: \) | \. (?! \s?\d+\.\s?\d | \s*$ ) )", re.VERBOSE)

_LETTER = r"[^\W\d_]"
_KINDS = {
    "result": r"(?<=[\s,;(\0])(?:1-0|0-1|1/2-1/2|1/2)(?![-/.]?\d)|\*",
    "date": r"(?<=[\s,;(])(?:19|20)\d\d-\d\d-\d\d(?![-\d])",
    "score": r"(?<=[\s,;(])(?:[-+]\d++(?:\.\d++)?|0\.\d++)(?![-.]\d)",
    "turn": r"(?<!\w)\d++(?:\. ?\.{2,3}|[.)])",
    "decimal": r"(?<=[\s,;(])\d++\.\d++(?![-.]\d)",
    "digits": r"(?:[m-z]?\d)++",  # with a letter, it is a move of other rules, such as a pop
    "square": r"[a-l]\d++",
    "letter": rf"(?![ai] +{_LETTER}{{2}})[a-z](?!{_LETTER})",
    "letters": rf"[a-g]{{4,}}+(?!{_LETTER})",
    "either": rf"[a-l]{{2,}}+(?!{_LETTER})",  # moves or a word, such as "bad"
    "brace": r"[{}]",
    "word": rf"{_LETTER}++|[^-\s\0,;:/|_·>→.()\[\]]",
}


class Token(NamedTuple):
    kind: str
    text: str
    at: int
    gap: str  # what stands between it and the token before


def plain(text: str) -> str:
    """Without quotes, and with ordinary digits, dashes and spaces for unusual ones."""
    if len(text) > MAX_TEXT:
        raise ValueError(f"it has more than {MAX_TEXT:,} characters")
    return unicodedata.normalize("NFKC", text).translate(_IGNORED | _REPLACED)


def split(text: str) -> list[Token]:
    """Of a `plain` text. It has turns and variations only if it begins with turn 1."""
    text = _COMMENTS.sub(_blank, text.lower())
    is_numbered = bool(_FIRST_TURN.match(text))
    for _ in range(_DEEPEST_VARIATION if is_numbered and "(" in text else 0):
        text = _VARIATION.sub(_blank, text)
    kinds = (kind for kind in _KINDS if is_numbered or kind != "turn")
    tokens, end = [], 0
    for found in re.finditer("|".join(f"(?P<{kind}>{_KINDS[kind]})" for kind in kinds), text):
        gap, end = text[end : found.start()], found.end()
        tokens.append(Token(str(found.lastgroup), found[0], found.start(), gap))
    return tokens


def _blank(found: re.Match[str]) -> str:
    return COMMENT * len(found[0])
