import pytest

from connect4.notation.spreadsheet import as_text, from_text

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1", "=A1\nB"]
CONVERTED = ["007", "4453" * 10, "1e5", "1/2", "12:30", "50%", "TRUE"]
PLAIN = ["", "Ada", "a=b.py", "./bot", "2nd.py", "O'Neil", "Zoë", "44p4"]


@pytest.mark.parametrize("cell", [*FORMULAS, *CONVERTED, "'", "'=1", "'t Hooft"])
def test_what_a_spreadsheet_would_change_is_marked_and_comes_back(cell):
    assert as_text(cell) == "'" + cell
    assert from_text(as_text(cell)) == cell


@pytest.mark.parametrize("cell", PLAIN)
def test_plain_text_stays_as_it_is(cell):
    assert as_text(cell) == from_text(cell) == cell


@pytest.mark.parametrize("cell", ["'t Hooft", "4453", "=1"])
def test_a_cell_that_was_typed_by_hand_is_read_as_it_stands(cell):
    assert from_text(cell) == cell
