from tests.player import YELLOW_WINS, table


def heard(board, action):
    board.tones.clear()
    action()
    board.wait(2500)
    assert board.tone_hz == 0
    return tuple(hz for _, hz in board.tones if hz)


def test_each_event_has_its_own_sound(boards):
    board = boards()
    board.start_two_player_game()
    sounds = [heard(board, lambda: board.play("7")), heard(board, lambda: board.play("7"))]
    board.play("7777")
    board.wait(500)
    sounds.append(heard(board, lambda: board.play("7")))
    board.play(YELLOW_WINS[:-1])
    board.wait(500)
    sounds.append(heard(board, lambda: board.play("1")))
    board = boards()
    draw = next(game["moves"] for game in table("games.tsv") if game["case"] == "draw")
    board.start_two_player_game()
    board.play(draw[:-1])
    board.wait(500)
    sounds.append(heard(board, lambda: board.play(draw[-1])))
    assert all(sounds)
    assert len(set(sounds)) == 5


def test_music_is_off_until_it_is_switched_on(board):
    board.wait(3000)
    assert not board.tones
    board.send("set music on")
    board.wait(3000)
    assert len({hz for _, hz in board.tones}) > 4
    assert (
        heard(board, lambda: (board.send("set music off"), board.wait(400), board.tones.clear()))
        == ()
    )


def test_without_sound_or_a_buzzer_the_game_is_silent_and_the_same(boards):
    for settings in ({"sound": False}, {"pin_buzzer": "none"}):
        board = boards(settings=settings)
        board.start_two_player_game()
        board.play(YELLOW_WINS)
        assert (board.state, list(board.tones)) == ("game_over", [])


def test_no_tone_hangs_after_ctrl_c(boards):
    board = boards(settings={"music": True})
    board.wait_until(lambda: board.tone_hz)
    board.type(b"\x03")
    board.wait(100)
    assert board.tone_hz == 0


def test_no_tone_hangs_when_the_frames_stop(boards):
    board = boards(settings={"music": True})
    board.send("drill crashloop frames")
    board.wait(300)
    assert board.tone_hz == 0
