"""Text in a cell of a CSV file, which a spreadsheet must neither run nor convert."""

import re

_MARK = "'"
_FORMULA = r"[=+\-@＝＋－＠].*"
_NUMBER_OR_DATE = r"[(.$€£]?\d[\d\s.,:/%()eE+-]*"
_NEEDS_MARK = re.compile(
    rf"[{_MARK}\t\r\n].*|\s*({_FORMULA}|{_NUMBER_OR_DATE}|true|false)", re.DOTALL | re.IGNORECASE
)


def as_text(cell: str) -> str:
    """An apostrophe goes before what would be taken for a formula, a number or a date."""
    return _MARK + cell if _NEEDS_MARK.fullmatch(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`. An apostrophe that it would not have put there stays."""
    bare = cell.removeprefix(_MARK)
    return bare if as_text(bare) == cell else cell
