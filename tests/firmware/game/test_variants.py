"""The other rules, against a model that shares no code with them."""

import random

import pytest

from firmware.game import Games, errors
from firmware.game.rules import number_of
from firmware.game.variants import RULES


class Model:
    def __init__(self, name, cols, rows):
        self.line, self.pops = {"three": 3, "five": 5}.get(name, 4), name == "pop_out"
        self.stacks, self.rows, self.count = [[] for _ in range(cols)], rows, 0
        self.seen = [self.key()]

    def key(self):
        return repr(self.stacks), self.count % 2

    def legal(self):
        turn = 1 + self.count % 2
        drops = [col for col, stack in enumerate(self.stacks) if len(stack) < self.rows]
        own = [-1 - col for col, stack in enumerate(self.stacks) if stack[:1] == [turn]]
        return drops + (own if self.pops else [])

    def lines(self, player):
        own = {(x, y) for x, s in enumerate(self.stacks) for y, p in enumerate(s) if p == player}
        ways = (1, 0), (0, 1), (1, 1), (1, -1)
        runs = [
            {(x + dx * n, y + dy * n) for n in range(self.line)} for x, y in own for dx, dy in ways
        ]
        cells = set().union(*[run for run in runs if run <= own])
        return sorted((self.rows - 1 - y) * len(self.stacks) + x for x, y in cells)

    def play(self, move):
        """The winner, 0 for a draw, or None."""
        mover = 1 + self.count % 2
        self.stacks[move].append(mover) if move >= 0 else self.stacks[-1 - move].pop(0)
        self.count += 1
        self.seen.append(self.key())
        for player in (mover, 3 - mover):
            if self.lines(player):
                return player
        is_drawn = not self.legal() or self.seen.count(self.key()) == 3 or self.count == 200
        return 0 if is_drawn else None


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("size", [(7, 6), (5, 4), (4, 12)])
def test_random_games_go_as_the_model_says(name, size):
    dice = random.Random(1)
    for _ in range(25):
        model, grid, result = Model(name, *size), RULES[name](*size), None
        while result is None:
            assert not grid.over and list(map(number_of, grid.legal())) == model.legal()
            before, move = grid, dice.choice(grid.legal())
            grid, result = grid.after(move), model.play(number_of(move))
            differing = {at for at, cell in enumerate(grid.cells) if cell != before.cells[at]}
            assert differing <= set(grid.changed)
        for final in (grid, RULES[name](*size, grid.moves)):
            assert (final.over, final.winner) == (True, result)
            assert final.winning == (model.lines(result) if result else [])


def pop_out(moves, **size):
    games = Games()
    games.start_game("g", ["Ada", "Bo"], moves=moves[:-1], rules="pop_out", **size)
    games.play_move("g", 2 - len(moves) % 2, moves[-1])
    state = games.get_state("g")
    return state["status"], state["winner"]


def test_a_pop_that_makes_four_for_the_other_side_loses():
    assert pop_out([0, 1, 6, 2, 6, 3, 5, 0, -1]) == ("won", 2)


def test_a_pop_that_makes_four_for_both_wins():
    assert pop_out([0, 1, 1, 2, 2, 3, 3, 0, 6, 6, 0, 5, -1]) == ("won", 1)


def test_the_third_time_that_a_position_comes_up_is_a_draw():
    assert pop_out([0, 1, -1, -2, 0, 1, -1]) == ("playing", 0)
    assert pop_out([0, 1, -1, -2, 0, 1, -1, -2]) == ("draw", 0)


def test_the_200th_move_is_a_draw():
    dice, grid = random.Random(3), RULES["pop_out"](7, 6)
    while len(grid.moves) < 199:
        going_on = [after for after in map(grid.after, grid.legal()) if not after.over]
        grid = dice.choice(going_on)
    last = next(move for move in grid.legal() if not grid.after(move).winner)
    assert pop_out([number_of(move) for move in (*grid.moves, last)]) == ("draw", 0)


def test_pops_are_checked_undone_and_counted_apart():
    games = Games()
    games.start_game("g", ["Ada", "Bo"], moves=[3, 3], rules="pop_out")
    for column in (2, -1, 7, "3"):
        with pytest.raises(errors.BadColumn):
            games.pop_token("g", 1, column)
    with pytest.raises(errors.BadColumn):
        games.drop_token("g", 1, -4)
    assert games.pop_token("g", 1, 3, 3) == "playing"
    state = games.get_state("g")
    assert (state["rules"], state["moves"], state["board"][5][3]) == ("pop_out", [3, 3, -4], 2)
    assert games.undo("g", [3, 3, -4])["board"][5][3] == 1
    games.stop_game("g")
    games.start_game("c", ["Ada", "Bo"], moves=[3, 3])
    with pytest.raises(errors.BadArgument, match="the rules classic have no pops"):
        games.pop_token("c", 1, 3)
    games.stop_game("c")
    totals = [(total["rules"], total["games"]) for total in games.get_totals()]
    assert totals == [("classic", 1), ("pop_out", 1)]


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"rules": "six"}, "rules must be one of: classic, three, five, pop_out"),
        ({"rules": ["three"]}, "rules must be one of"),
        ({"rules": "five", "rows": 4, "cols": 4}, "no line of 5 fits that board"),
        ({"rules": "three", "level": "perfect"}, "the level perfect needs the classic rules"),
        ({"moves": [3, 3, -4]}, "move 3: no such column"),
        ({"rules": "pop_out", "moves": [3, -4]}, "move 2: the bottom of that column has no disc"),
    ],
)
def test_what_cannot_be_had_is_refused_by_name(options, why):
    with pytest.raises(errors.BadArgument, match=why):
        Games().start_game("g", ["Ada", "Bo"], **options)
