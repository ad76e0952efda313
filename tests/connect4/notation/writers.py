"""Games as other people and programs write them."""

from firmware.game.rules import Grid

NOTATIONS = "digits list pairs brackets turns plies squares numbered_squares letters".split()
ASIDES = (" {forced?} ", "{5 was better}", " {3. c1 1-0}", "!", "?!", " $2 ", " # 4 4\n", "\n")
ENDS = ("", "", " 1-0", " 0-1", " 1/2-1/2", " *", " -3", " +2", " 0.5", " what fun", " then 45")

TAGGED = """\
[Event "Club night"]
[Date "2026.03.01"]
[Yellow "Ann"]
[Red "Bo"]
[Result "1-0"]

1. d1 d2 2. e1 {a comment, 3. a1,
over two lines} e2 $2 ; 3. g1 was no good
3. c1 (3. f1 f2) c2 4. b1 1-0

[Yellow "José"] [Red "Ann"]
4455 66
11 0-1
"""


def random_game(chance, rules=Grid, cols=7, rows=6):
    grid, length = rules(cols, rows), chance.choice([1, 2, 3, 4, 5, 9, 20, 42])
    while not grid.over and len(grid.moves) < length:
        grid.drop(chance.choice(grid.legal()))
    return grid.moves


def written(moves, notation, chance, zero_based=False):
    """With comments and annotations after any move, and perhaps a result or a remark."""
    words = [str(column + (not zero_based)) for column in moves]
    if "squares" in notation:
        words = [f"{'abcdefg'[col]}{moves[: n + 1].count(col)}" for n, col in enumerate(moves)]
    if notation == "letters":
        words = ["abcdefg"[column] for column in moves]
    gap = chance.choice([" ", ",", ", ", "-", ";", "/"] if notation == "list" else [" "])
    text, rate = "", chance.choice([0, 0.05, 0.3])
    for at, word in enumerate(words):
        is_joined = notation == "digits" or notation == "pairs" and (at % 2 or len(words) == 3)
        text += "" if is_joined or not at else gap
        if notation == "plies":
            text += f"{at + 1}. "
        elif notation in ("turns", "numbered_squares") and at % 2 == 0:
            text += f"{at // 2 + 1}. "
        text += word + (chance.choice(ASIDES) if chance.random() < rate else "")
    return (f"[{text}]" if notation == "brackets" else text) + chance.choice(ENDS)


def episode(moves, cols=7, rows=6, line=4, statuses=("DONE", "DONE")):
    """As Kaggle keeps it: only the first agent's observation has the board."""
    columns, steps = bytes(int(digit) - 1 for digit in moves), []
    for count in range(len(columns) + 1):
        board = list(Grid(cols, rows, columns[:count]).cells)
        seen = [{"board": board, "mark": 1, "step": count}, {"mark": 2}]
        steps.append([{"action": 0, "observation": each, "status": "ACTIVE"} for each in seen])
        steps[-1][1 - count % 2]["action"] = columns[count - 1] if count else 0
    for agent, status in zip(steps[-1], statuses, strict=True):
        agent["status"] = status
    return {
        "configuration": {"columns": cols, "rows": rows, "inarow": line},
        "info": {"EpisodeId": 7, "TeamNames": ["Ann", "Bo"]},
        "name": "connectx",
        "steps": steps,
    }
