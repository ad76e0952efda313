import unicodedata

import pytest

from firmware.game.names import folded, without_accents

NAMES = ["Émile", "Łukasz", "Ştefan", "Nguyễn Đức", "Ørjan", "Йосип", "Άννα", "Zoë", "Ādam"]


@pytest.mark.parametrize("name", NAMES)
def test_case_accents_and_outer_spaces_make_no_other_player(name):
    forms = [name, name.upper(), f" {name.lower()} "]
    forms += [unicodedata.normalize("NFD", form) for form in forms]
    assert {folded(form) for form in forms} == {name.lower()}


def test_a_final_sigma_is_a_sigma():
    assert folded("ΝΊΚΟΣ") == folded("Νίκος")


def test_other_names_stay_apart():
    assert len({folded(name) for name in ("Emile", "Émile", "Èmile", "😀", "\u0301")}) == 5


def test_the_panel_gets_bare_letters():
    assert without_accents("Émile Žák") == "emile zak"
