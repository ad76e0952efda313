"""The set's players, over REST."""

import unicodedata

import pytest


def solve(api, number, name, **more):
    moves = api.read(f"/puzzle/{number}")["position"]["moveString"]
    played = [api.read(f"/hint?moves={moves}")["column"]]
    response = api.post(f"/puzzle/{number}", params={"name": name}, json={"played": played, **more})
    assert response.json()["verdict"] == "solved"


@pytest.mark.parametrize("name", ["Émile", "Արամ", "한글", "がく", "Ǎda", "Strauß"])
def test_a_name_is_one_player_in_any_case_and_encoding(api, name):
    api.patch("/player/frog", json={"name": unicodedata.normalize("NFD", name)})
    forms = [name.lower(), name.upper() + "\u00a0", unicodedata.normalize("NFD", name)]
    for form in forms:
        api.play(api.start(playerNames={"2": form}, moves="121212"), "1")
        assert "the frog has that name" in api.patch("/player/duck", json={"name": form}).text
    frog = api.read("/player")[-1]
    assert (frog["name"], frog["games"]) == (name, len(forms))
    assert [player["creature"] for player in api.delete("/player/frog").json()] == ["cat"]


def test_a_bad_creature_or_name_is_refused(api):
    assert "rabbit" in api.patch("/player/dog", json={"name": "Rex"}).json()["detail"]
    assert "blank" in api.patch("/player/frog", json={"name": " "}).json()["detail"]


def test_each_has_their_own_puzzles_which_get_harder_without_help(own_api):
    api = own_api
    for creature, name in [("frog", "Ada"), ("duck", "Bo")]:
        api.patch(f"/player/{creature}", json={"name": name})
    for number in (1, 2, 3):
        solve(api, number, "ada")
        solve(api, number, "Bo", helped=number == 2)
    assert [player["puzzles"] for player in api.read("/player")] == [0, 3, 3]
    nexts = [
        api.read("/progress" + query)["puzzles"]["next"] for query in ("?name=Ada", "?name=Bo")
    ]
    assert nexts == [31, 4]
    assert api.read("/puzzle/1?name=Bo")["solved"] and api.read("/puzzle?name=Bo")[0]["solved"]
    assert not api.read("/puzzle/1")["solved"]
