from firmware.coach import puzzles
from firmware.game.player import PUZZLES, newcomer


def test_each_run_of_three_leads_to_the_first_puzzle_with_one_disc_more():
    player, discs = newcomer("cat"), [puzzles.read(index)[1] for index in range(PUZZLES)]
    for count in range(1, 7):
        assert player.next_puzzle() == discs.index(count)
        for _ in range(3):
            player.note_solved(player.next_puzzle())
    assert player.next_puzzle() == discs.index(6) + 3


def test_once_all_are_solved_they_come_round_in_order():
    player = newcomer("cat")
    for index in range(PUZZLES):
        player.note_solved(index)
    player.note_skipped(PUZZLES - 2)
    seen = []
    for _ in range(3):
        seen.append(player.next_puzzle())
        player.note_solved(seen[-1])
    assert seen == [PUZZLES - 1, 0, 1]
