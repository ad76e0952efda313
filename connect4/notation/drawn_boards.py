"""Reads a board that is given cell by cell, top row first, and finds moves that lead to it."""

import re

from firmware.game.rules import Grid

_SYMBOLS = (".-_0·⚪⚫⬜⬛", "YX1🟡", "RO2🔴")  # an empty cell, the first player, the second
_OWNERS = {symbol: owner for owner, symbols in enumerate(_SYMBOLS) for symbol in symbols}
_NAMES = ("", "yellow (Y, X or 1)", "red (R, O or 2)")
_BARS = "|│║"
_PADDING = re.compile(rf"[\s,;()\[\]{_BARS}]")
_FRAME = re.compile(r"[\s|+=_\-\u2500-\u257f]+|[\s\[\],]+")
_FEWEST_CELLS = 4
_MOST_DEAD_ENDS = 200_000

Heights = tuple[int, ...]


def continues(above: str, line: str, cols: int) -> bool:
    """Whether the line could be a row, a piece of the frame, or the columns' numbers."""
    if _is_trim(line, cols):
        return line.strip() not in ("", "[]")
    cells = _cells(line)
    if above.count("[") > above.count("]"):
        return bool(cells)  # JSON may have any number of cells on a line
    if not above and set(cells) <= set("12"):
        return False  # far more likely moves than a full top row
    is_whole = len(cells) >= 2 * cols and line.count("[") == line.count("]")
    return len(cells) >= _FEWEST_CELLS and not is_whole


def is_drawing(text: str, cols: int, rows: int) -> bool:
    lines = _lines(text, cols)
    if not lines or not all(map(_cells, lines)):
        return False
    cells = "".join(map(_cells, lines))
    if not cells.isdecimal():
        return len(cells) >= _FEWEST_CELLS and not re.search("[12]", cells) or len(lines) >= rows
    # Moves in three columns cannot be that many.
    return len(cells) > 3 * rows and ("0" in cells or len(cells) == cols * rows)


def read(text: str, cols: int, rows: int) -> bytes:
    """One order of moves that gives the board. A ValueError says why there is none."""
    lines = [_cells(line) for line in _lines(text, cols)]
    _check_size(lines, cols, rows)
    cells = "".join(lines)
    for symbols in _SYMBOLS[1:]:
        if len(used := sorted(set(cells) & set(symbols))) > 1:
            raise ValueError(f"the board has both {used[0]} and {used[1]}, which are one player")
    stacks = [_stack(cells[column::cols], column) for column in range(cols)]
    yellow, red = (sum(stack.count(player) for stack in stacks) for player in (1, 2))
    if yellow - red not in (0, 1):
        raise ValueError(
            f"the board cannot arise: {_NAMES[1]} starts and has {yellow} discs, "
            f"and {_NAMES[2]} has {red}"
        )
    return _game_of(stacks, rows) if yellow else b""


def _cells(line: str) -> str:
    """A symbol for each cell, or nothing if the line holds anything else."""
    line = re.sub(rf"(?<=[{_BARS}]) +(?=[{_BARS}])", ".", line.upper())
    line = re.sub(r"(?<=[\[,\s])-1\b", "2", line)  # as some programs write the second player
    if "[" in line:
        line = re.sub(r"(?<=\d)\.0*(?=[,\s\]]|$)", "", re.sub("NULL|NONE", "0", line))
    cells = _PADDING.sub("", line)
    return cells if set(cells) <= _OWNERS.keys() else ""


def _is_trim(line: str, cols: int) -> bool:
    labels = _PADDING.sub("", line).lower()
    if labels in ("123456789"[:cols], "012345678"[:cols], "abcdefghijkl"[:cols]):
        return labels != line.strip().lower()  # written together, they are moves
    return bool(_FRAME.fullmatch(line)) and len(_cells(line)) != cols


def _lines(text: str, cols: int) -> list[str]:
    """In JSON a bracket ends a row. In a drawing, the line's end or a slash does."""
    lines = re.split(r"]" if "]" in text else r"[\r\n/]", text)
    return [line for line in lines if line and not _is_trim(line, cols)]


def _check_size(lines: list[str], cols: int, rows: int) -> None:
    size = f"a board of {cols}x{rows}"
    if len(lines) == 1 and len(lines[0]) > cols:
        if len(lines[0]) != cols * rows:
            raise ValueError(f"{size} has {cols * rows} cells, not {len(lines[0])}")
        return
    if len(lines) != rows:
        raise ValueError(f"{size} has {rows} rows, not {len(lines)}")
    for number, line in enumerate(lines, 1):
        if len(line) != cols:
            raise ValueError(f"row {number} from the top has {len(line)} cells; {size} has {cols}")


def _stack(cells: str, column: int) -> bytes:
    """The players in a column, from the bottom."""
    stack = bytes(_OWNERS[cell] for cell in reversed(cells)).rstrip(b"\0")
    if 0 in stack:
        raise ValueError(
            f"the board cannot arise: a disc floats in column {column + 1} "
            "(the top row comes first)"
        )
    return stack


def _game_of(stacks: list[bytes], rows: int) -> bytes:
    """Whether a four is there before the last move depends only on which move that is."""
    dead_ends: set[Heights] = set()
    why = "no order of moves in turn stacks the discs so"
    for last, before in _steps_back(stacks, tuple(map(len, stacks))):
        moves = _moves_to(stacks, before, dead_ends)
        if moves is None:
            continue
        grid = Grid(len(stacks), rows)
        for column in moves:
            if not grid.over:
                grid.drop(column)
        if not grid.over:
            return moves + bytes([last])
        why = f"{_NAMES[grid.winner]} had four before the last move"
    raise ValueError(f"the board cannot arise: {why}")


def _moves_to(stacks: list[bytes], heights: Heights, dead_ends: set[Heights]) -> bytes | None:
    if not any(heights):
        return b""
    for column, before in _steps_back(stacks, heights):
        if before not in dead_ends and (moves := _moves_to(stacks, before, dead_ends)) is not None:
            return moves + bytes([column])
    dead_ends.add(heights)
    if len(dead_ends) > _MOST_DEAD_ENDS:
        raise ValueError("no order of moves was found for the board; give its moves")
    return None


def _steps_back(stacks: list[bytes], heights: Heights) -> list[tuple[int, Heights]]:
    """Each column that the last move can have been in, the highest first, and what was before."""
    mover = 2 - sum(heights) % 2
    tops = [(h, col) for col, h in enumerate(heights) if h and stacks[col][h - 1] == mover]
    return [(col, (*heights[:col], h - 1, *heights[col + 1 :])) for h, col in sorted(tops)[::-1]]
