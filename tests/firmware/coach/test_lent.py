"""The modules that a bot is lent."""

import random
from collections import Counter

import pytest

from firmware.coach.lent import copy
from firmware.coach.lent import random as lent_random
from firmware.game.position import Position
from firmware.game.rules import Grid


class Node:
    pass


def test_a_deep_copy_shares_nothing_that_can_change_and_keeps_its_shape():
    row, node = [0, 0], Node()
    node.__dict__.update(board=[row, row], parent=node, seen={"a": ([1],)}, cells=bytearray(2))
    node.__dict__.update(position=Position(Grid(7, 6)), rule=len)
    twin = vars(copy.deepcopy(node))
    assert twin["board"] == [row, row] and twin["board"][0] is twin["board"][1] is not row
    assert vars(twin["parent"]) is twin and twin["seen"] == {"a": ([1],)}
    assert twin["seen"]["a"][0] is not vars(node)["seen"]["a"][0]
    shared = [name for name, field in vars(node).items() if twin[name] is field]
    assert shared == ["position", "rule"]
    assert vars(copy.copy(node))["board"] is vars(node)["board"]


def test_every_order_is_as_likely():
    random.seed(1)
    orders = Counter(tuple(lent_random.sample(range(3), 3)) for _ in range(1200))
    assert len(orders) == 6 and min(orders.values()) > 160
    with pytest.raises(ValueError, match="cannot take 4 of 3"):
        lent_random.sample(range(3), 4)
