import json
import random

import pytest

from connect4.analysis import Position

EMPTY_ROWS = ".......\n" * 4
BOARD = Position("4453").board
CELLS = [cell for row in BOARD for cell in row]


def drawn(symbols, row="{}", between=""):
    return "\n".join(row.format(between.join(symbols[cell] for cell in cells)) for cells in BOARD)


FORMS = [
    drawn(".YR"),
    drawn("-xo", between=" "),
    drawn("012"),
    drawn(["⚪", "🟡", "🔴"]),
    drawn(".YR").replace("\n", "/"),
    drawn(".YR", "|  {}  |", "    ") + "\n   1    2    3    4    5    6    7",
    " 1 2 3 4 5 6 7\n" + drawn(" XO", "|{}|", "|") + "\n+-+-+-+-+-+-+-+",
    *(json.dumps(form, indent=indent) for form in (CELLS, BOARD) for indent in (None, 1)),
    json.dumps([-1 if cell == 2 else cell for cell in CELLS]),
    json.dumps([[float(cell) or None for cell in row] for row in BOARD]),
]


@pytest.mark.parametrize("text", FORMS)
def test_a_board_is_read_however_it_is_drawn(text):
    assert Position(text).board == BOARD


@pytest.mark.parametrize("size", [(7, 6), (4, 4), (5, 6)])
def test_every_board_of_a_game_can_arise(size):
    choose = random.Random(1).choice
    for _ in range(8):
        position = Position("", *size)
        while not position.over:
            position = position.after(choose(position.playable))
            assert Position(json.dumps(position.board), *size).board == position.board


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (EMPTY_ROWS + "...Y...\n..R....", "floats in column 4"),
        (EMPTY_ROWS + ".......\n..YY...", "has 2 discs, and red .* has 0"),
        (EMPTY_ROWS + ".......\n..R....", "has 0 discs, and red .* has 1"),
        (EMPTY_ROWS + "...Y...\n...R...", "no order of moves"),
        (EMPTY_ROWS + "RRR....\nYYYY..R", "yellow .* had four before the last move"),
        (EMPTY_ROWS + ".......\n..XRY..", "both X and Y"),
        (EMPTY_ROWS + "...YR..", "has 6 rows, not 5"),
        (EMPTY_ROWS + "......\n...YR..", "row 5 from the top has 6 cells"),
        (json.dumps(CELLS[1:]), "has 42 cells, not 41"),
    ],
)
def test_a_board_that_cannot_arise_says_why(text, why):
    with pytest.raises(ValueError, match=why):
        Position(text)
