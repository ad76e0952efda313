import csv
import io
import json
import random
import tracemalloc

import pytest

from connect4.notation import files
from connect4.notation.files import read_games, write_games
from connect4.notation.games import BadGame, Game
from firmware.game import Games
from firmware.game.rules import number_of
from firmware.game.variants import RULES
from tests.connect4.notation.writers import NOTATIONS, TAGGED, episode, random_game, written

ANN_WINS = ("4455332", "Ann", "Bo", 1)
JOSE_LOSES = ("44556611", "José", "Ann", 2)
RESULTS = {"1:0": 1, "0 – 1": 2, "0,5 : 0,5": 0, "Drawn": 0, "Bo won": 2}
TABLE = """\
Round,Date,Yellow,Red,Moves,Result
1,2026.03.01,Ann,Bo,4455332,
2,,José,Ann,"4,4,5,5,6,6,1,1",0-1
"""


def read(text, encoding="utf-8"):
    return list(read_games(io.BytesIO(text.encode(encoding))))


def brief(text, encoding="utf-8"):
    return [
        str(game) if isinstance(game, BadGame) else (game.move_string, *game.names, game.winner)
        for game in read(text, encoding)
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "lines"), [(TAGGED, (1, 11)), (TABLE, (2, 3))], ids=["tags", "csv"]
)
def test_a_file_is_read_however_it_was_saved(text, lines, end, encoding):
    assert brief(text.replace("\n", end), encoding) == [ANN_WINS, JOSE_LOSES]
    assert [(game.place, game.date) for game in read(text)] == [
        (f"Line {lines[0]}", "2026.03.01"),
        (f"Line {lines[1]}", ""),
    ]


@pytest.mark.parametrize(
    "text",
    [
        *(f"White{s}Black{s}Moves\nAnn{s}Bo{s}4455332\n" for s in (";", "\t", "|", ", ", " ", ":")),
        'sep=;\n"Club, moves";;\n;;\nPlayer 1;Player 2;Moves (in order)\n\nAnn;Bo;4455332\n;;',
        'Moves\n\nYellow,Red,Moves,Notes\nAnn,Bo,="4455332","two\nlines"\n# no more\n',
        "yellow,red,moves,id,log\nAnn,Bo,7,1234,4455332.0\n",
        "Red,Yellow,Starts,Moves\nAnn,Bo,red,'4455332\nRed,Yellow,Starts,Moves\n",
        "Abend 3\nRunde;Gelb;Rot;Züge;Tag\n1;Ann;Bo;1. d1 d2 2. e1 e2 3. c1 c2 4. b1;1.2.26\n",
        "Yellow,Red,Who started?,Winner,Moves\nBo,Ann,ann,Ann,4455332",
        "3,Ann,Bo,4455332",
        "4455332,Ann,Bo",
        '1 Mar 2026,Ann,Bo,"4,455,332"',
        "```csv\n#,Yellow,Red,Moves\n1,Ann,Bo,4455332\n```\n",
        'Our games\n\n[White “Ann”]\n\n[Black "Bo"]\n% a note\n4455332 1-0\n{well played}\n',
    ],
)
def test_a_game_is_found_wherever_it_stands(text):
    assert brief(text) == [ANN_WINS]


@pytest.mark.parametrize(
    "text",
    [
        "4455\n# moves\n4453\n# first round\n44\n",
        "4455\nMoves\n4453\n44\n",
        "4 4 5 5 red wins\n4453 yellow moves first\n44,red\n",
        "1. d1 d2\n2. e1 e2 *\n\n1. d1 d2\n2. e1 c1\n1. d1 d2\n",
    ],
)
def test_no_game_passes_for_a_title_or_for_two(text):
    assert [game.move_string for game in read(text)] == ["4455", "4453", "44"]


@pytest.mark.parametrize(
    ("header", "result", "winner"),
    [("", "0-1", 2), *(("White,Black,Moves,Result", *each) for each in RESULTS.items())],
)
def test_a_result_counts_however_it_is_typed(header, result, winner):
    assert brief(f'{header}\nAnn,Bo,4455,"{result}"') == [("4455", "Ann", "Bo", winner)]


def test_other_text_has_a_move_string_on_each_line():
    found = read("# games\n4,4,5,3\n\n4453 -2\n1. d1 d2 2. e1 c1 1-0\n4453,2\n")
    assert [game.move_string for game in found] == ["4453"] * 4
    assert [game.winner for game in found] == [None, None, 1, None]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('[Red "X"]\n1. d1 {never closed\n2. e1', "not closed"),
        ('[Red "X"]\n1. d1 {open d2 2. e1 {shut} e2', "not closed"),
        ('[Red "X"]\n1. d1 d2 3. e1 *', "comes turn 2"),
        ('[Red "X"]\n4; 4; 5', "semicolon"),
        ('[Red "X"]\n4 ; 4 ; 5', "semicolon"),
        ('[Red "X"]\n[Winner "X"]\n4455332', "says that 'X' won, but by its moves 'Yellow' did"),
        ('[Red "X"]\n4 4 (5 5) 3', "variation"),
        ('[Yellow "X"]', "no moves follow"),
        ('[Red "X"]\n', "no moves follow"),
        ('[Yellow X]\n[Red "X"]\n44 *', "line 3 is no tag"),
        ('[Red "X"]\n[Black "Y"]\n44', "two players move second"),
        ('[Size "70x6"]\n44', "each from 4 to 12"),
        ('[Rules "gravity"]\n44', "none of classic"),
        ('[FEN "7/7"]\n44', "starts from a board"),
        ('[Given "3"]\n44', "cannot have been given"),
        pytest.param('[Red "X"]\n' + "{so long}\n" * 20_000 + "4", "100,000", id="long"),
    ],
)
def test_a_bad_tagged_game_costs_only_itself(bad, cause):
    good = '[Yellow "Ann"]\n[Red "Bo"] 4455332\n'
    first, middle, last = brief(f"{good}{bad}\n{good}")
    assert first == last == ANN_WINS and middle.startswith("Line 3") and cause in middle


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("A,B,4.45533E+15", "rounded the moves"),
        ("A,B,445533112266777000", "rounded the moves"),
        ("A,B,4,4,5,3", "more cells than the header"),
        ('A,"B,4453', "no moves"),
        ("A,B,4444444", "the column is full"),
        pytest.param("A,B," + "4" * 300_000, "100,000", id="long"),
    ],
)
def test_a_bad_row_costs_only_itself(bad, cause):
    good = '"Ann",Bo,4455332\n'
    first, middle, last = brief(f"Yellow,Red,Moves\n{good}{bad}\n{good}")
    assert first == last == ANN_WINS and middle.startswith("Line 3") and cause in middle


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Yellow,Red,Moves,,,\nA,B,4,4,5,3", "may go on in the next cell"),
        ("Yellow,Red,Moves,Winner\nAnn,Bo,21,Ann", "column 3 seems to count the moves"),
        ("Ann,Bo,1523,4453", "columns 3 and 4 may each hold the moves"),
        ("PK\x03\x04\0\0\0", "save a workbook as CSV"),
        ("", "it holds no game"),
        ("Yellow,Red,Moves\n", "it holds no game"),
        ('{"steps": 3}', "no ConnectX replay"),
        ('{"a":' * 100_000, "nested too deeply"),
        ('{"a": "' + "x" * 3_000_000, "more than 1,000,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_read_gives_one_error(text, cause):
    (error,) = brief(text)
    assert cause in error


@pytest.mark.parametrize("indent", [None, 2])
def test_episodes_come_alone_in_a_list_or_one_after_another(indent):
    one = json.dumps(episode("4455332"), indent=indent)
    assert brief(one) == brief(json.dumps(json.loads(one, parse_int=float))) == [ANN_WINS]
    assert brief(f"[\n{one},\n{one}]\n") == [ANN_WINS] * 2
    first, cut, last = brief(f"{one}\n{one[:300]}\n{one}")
    assert first == last == ANN_WINS and cut.startswith("Episode 2: its JSON breaks on line")


def test_an_episode_has_its_size_rules_and_forfeit():
    (game,) = read(json.dumps(episode("112", 5, 4, 3, ("INVALID", "DONE"))))
    assert (game.cols, game.rows, game.rules.NAME, game.winner) == (5, 4, "three", 2)
    spoilt = episode("4453")
    del spoilt["steps"][2]
    assert "step 2 does not follow" in brief(json.dumps(spoilt))[0]


def test_random_games_between_tags_are_themselves_or_refused():
    chance = random.Random(1)
    played = [random_game(chance) for _ in range(600)]
    texts = [written(moves, chance.choice(NOTATIONS), chance) for moves in played]
    found = read("".join(f'[Round "{n}"]\n{text}\n\n' for n, text in enumerate(texts)))
    pairs = zip(found, played, texts, strict=True)
    assert [
        text for game, moves, text in pairs if isinstance(game, Game) and game.moves != moves
    ] == []
    assert sum(isinstance(game, Game) for game in found) > 480


@pytest.mark.parametrize("as_csv", [False, True])
def test_what_is_written_reads_back_the_same(as_csv):
    chance, games, states = random.Random(2), Games(), []
    names = ["=1+1", "Yellow", "Red", "007", 'é😀\u2028"\\\n,x', "#1", "'s", 'a"] [b', "{;", "..."]
    for number in range(120):
        rules, size = chance.choice(list(RULES)), chance.choice([(7, 6), (5, 4), (12, 9)])
        moves = [number_of(move) for move in random_game(chance, RULES[rules], *size)]
        given = moves[: chance.randrange(len(moves))]
        colour, players = chance.choice(["yellow", "red"]), chance.sample(names, 2)
        games.start_game(id := str(number), players, *size[::-1], None, 2, given, colour, rules)
        for at in range(len(given), len(moves) - number % 2):
            games.play_move(id, 1 + at % 2, moves[at])
        state = games.stop_game(id) if games.get_state(id)["turn"] else games.get_state(id)
        states.append({**state, "time": chance.choice([None, 1_700_000_000_123])})
    data = b"".join(write_games(states, as_csv))
    found = [game._replace(place="") for game in read_games(io.BytesIO(data))]
    assert found == [Game.of_state(state)._replace(place="") for state in states]
    if as_csv:
        cells = {cell for row in csv.reader(io.StringIO(data.decode())) for cell in row}
        assert {"'=1+1", "'007"} <= cells and not any(c.isdigit() and len(c) > 11 for c in cells)


def test_a_file_past_the_limit_is_refused_unread(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    stream = io.BytesIO(b"4453\n" * 201)
    assert list(map(str, read_games(stream))) == ["The file: it has more than 50 MB; split it"]
    stream.seek(0)
    stream.seekable = lambda: False
    assert "split it" in str(list(read_games(stream))[-1])


@pytest.mark.parametrize(
    ("head", "game"), [("", '[Red "Bo"]\n44 *\n'), ("Red,Moves\n", "Bo,44\n")], ids=["tags", "csv"]
)
def test_ten_times_the_games_take_no_more_room(head, game):
    def peak(count):
        stream = io.BytesIO((head + game * count).encode())
        tracemalloc.start()
        try:
            assert sum(isinstance(each, Game) for each in read_games(stream)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(150) + 50_000 > peak(1500)
