ONE_BAR = "........ BBBBBBBB" + " ...Y...B" * 6
TWO_BARS = "........ BBBBBBBB" + " ..Y.R..B" * 6


def interrupt_a_game(board):
    board.start_two_player_game()
    board.play("443")
    board.wait(61_000)
    board.press()


def test_it_opens_on_one_steady_bar_and_each_detent_switches(board):
    assert board.picture() == ONE_BAR
    assert board.changing() == set()
    board.turn(+1)
    assert board.picture() == TWO_BARS
    seen = {}
    for _ in range(4):
        board.turn(+1)
        seen[board.screen()["entry"]] = board.picture()
    assert list(seen) == ["puzzles", "other games", "who plays", "play the computer"]
    assert len(set(seen.values())) == 4 and board.picture() == ONE_BAR


def test_a_steady_picture_is_written_once_a_second(board):
    board.wait(5500)
    assert len(board.frames) in (5, 6)
    assert len({frame for _, frame in board.frames}) == 1


def test_an_interrupted_game_is_a_third_entry_that_pulses_and_resumes(board):
    interrupt_a_game(board)
    position = """
        ........
        BBBBBBBB
        .......B
        .......B
        .......B
        .......B
        ...R...B
        ..YY...B
    """
    assert board.picture() == position
    assert board.changing() == {(3, 6), (2, 7), (3, 7)}
    assert board.blinking() == set()
    board.turn(+3)
    assert board.picture() == ONE_BAR
    board.turn(-1)
    board.press()
    assert board.picture() == position.replace("........", "...R....", 1)


def test_a_new_game_replaces_the_unfinished_one_only_when_a_person_drops_a_disc(board):
    interrupt_a_game(board)
    board.start_two_player_game()
    board.cut()
    assert board.moves() == "443"
    board.start_two_player_game()
    board.play("1")
    board.cut()
    assert board.moves() == "1"
    assert board.call("get_past_game", 1)["status"] == "stopped"


def test_the_computers_opening_move_replaces_nothing(boards):
    board = boards(settings={"starter": "computer"})
    interrupt_a_game(board)
    board.start_computer_game()
    board.wait_until_ready()
    assert len(board.moves()) == 1
    board.wait(61_000)
    board.press()
    assert board.moves() == "443"


def test_stray_clicks_after_the_demo_do_not_lead_away_from_the_game(board):
    interrupt_a_game(board)
    for detents in (+1, -2, +2):
        board.turn(detents)
        board.wait(2000)
    board.press()
    board.play("5")
    assert board.moves() == "4435"
