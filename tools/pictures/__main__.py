"""`make pictures`: plays the simulator, and saves its frames under docs/pictures."""

import json
import sys

from connect4.engine.search import finish
from firmware.game.record import CREATURES
from host_sim.board import Board
from host_sim.parts import Frame
from host_sim.paths import ROOT
from host_sim.runtime import load_pure
from tools.pictures import card, draw, font, page

Shots = list[tuple[str, Frame]]
_FOLDER = ROOT / "docs" / "pictures"
_WIN = "44535526372"
_DRAW = "146341757764742526565314572532461722133163"


def _two_players(board: Board, moves: str) -> None:
    board.turn(1)
    board.press()
    board.play(moves)


def _brightest(board: Board, ms: int = 700) -> Frame:
    board.frames.clear()
    first = board.frame
    board.wait(ms)
    return max([first, *(frame for _, frame in board.frames)], key=lambda f: sum(map(sum, f)))


def game() -> list[tuple[float, Frame]]:
    with Board(seed=3) as board:
        board.send("set level easy")
        board.wait(600)
        for step in (1, -1):
            board.turn(step)
            board.wait(500)
        board.press()
        board.wait(1100)
        while board.state == "play":
            board.play(str(_sensible_column(board) + 1))
            board.wait(250)
        board.wait(2000)
        return list(board.frames)


def _sensible_column(board: Board) -> int:
    engine = load_pure("firmware.ai.engine").Engine("")
    engine.start_move(board.chip.app.games.find("knob").moves, 7, 6, "hard", 1)
    return finish(engine).column


def states() -> Shots:
    with Board(seed=1) as board:
        shots = [("play the computer", board.frame)]
        board.turn(1)
        shots.append(("two players", board.frame))
        for caption in ("puzzles", "other games", "who plays"):
            board.turn(1)
            shots.append((caption, _brightest(board, 300)))
        board.turn(-3)
        board.press()
        board.play(_WIN[:8])
        playing = board.frame
        board.cut()
        shots.append(("resume (pulses)", board.frame))
        board.turn(1)
        board.press()
        shots += [("the level, as dots", board.frame), ("yellow to move", playing)]
    for caption, moves in (("a win (blinks)", "76654554344"), ("a draw (blinks)", _DRAW)):
        with Board(seed=1) as board:
            _two_players(board, moves)
            board.wait(2500)
            shots.append((caption, _brightest(board, 1500)))
    with Board(seed=1) as board:
        _two_players(board, _WIN[:8])
        board.set_button(True)
        board.wait(1600)
        shots.append(("a long press", board.frame))
        board.press(0)
        board.wait(70_000)
        shots.append(("the demo", board.frame))
    return shots


def pause() -> Shots:
    with Board(seed=1) as board:
        _two_players(board, "445566")
        board.hold()
        shots: Shots = []
        for caption in ("back", "undo (the disc rises)", "hint", "leave"):
            board.wait(700)
            shots.append((caption, board.frame))
            board.turn(1)
        board.turn(2)
        board.press()
        board.wait(1000)
        return [*shots, ("a hint that wins", _brightest(board))]


def _end_against_auto(board: Board, moves: str) -> None:
    """The computer's moves too are made for it."""
    columns = [int(digit) - 1 for digit in moves]
    board.press()
    board.type(b"\x03")
    board.send(f"[app.games.play(app.games.find('knob'), column) for column in {columns}]")
    board.send("app.run()")
    board.wait_until(lambda: board.state == "game_over")


def after_a_game() -> Shots:
    with Board(seed=1) as board:
        _end_against_auto(board, "4545454")
        board.wait_until_ready()
        shots = [("you won", _brightest(board))]
        board.wait(1200)
        shots.append(("a first win at a level", _brightest(board)))
        for caption in ("again", "replay", "puzzle", "score"):
            board.turn(1)
            shots.append((caption, board.frame))
    with Board(seed=1) as board:
        _end_against_auto(board, "34545464")
        board.wait(3000)
        shots.append(("turn for more", _brightest(board)))
        board.turn(3)
        return [*shots, ("try that again", board.frame)]


def _menu_entry(entry: int, captions: list[str], ms: int) -> Shots:
    """Each picture behind an entry of the menu, at its brightest within that time."""
    shots: Shots = []
    with Board(seed=1) as board:
        for creature in CREATURES:
            request = {"jsonrpc": "2.0", "method": "name_player", "params": [creature, creature]}
            board.send(json.dumps(request))
        board.turn(entry)
        board.press()
        for caption in captions:
            board.wait(ms)
            shots.append((caption, _brightest(board, 400)))
            board.turn(1)
    return shots


def review() -> Shots:
    shots: Shots = []
    for caption, moves in (
        ("yellow could have won", "45454515"),
        ("red did not block", "4545464"),
        ("red allowed two threats", "4455667"),
    ):
        said = bytearray()
        with Board(seed=1, on_serial=said.extend) as board:
            _two_players(board, moves)
            board.hold()
            board.wait_until(lambda said=said: b"was better" in said)
            shots.append((caption, _brightest(board)))
    return shots


def puzzles() -> Shots:
    with Board(seed=1) as board:
        board.turn(2)
        board.press()
        board.wait(300)
        shots = [("win with one disc", board.frame)]
        board.wait_until_ready()
        shots.append(("your move", board.frame))
        said = bytearray()
        board.on_serial = said.extend
        for detents in range(-3, 4):
            board.turn(detents)
            board.press()
            board.wait_until(lambda: b"wrong" in said or b"solved" in said)
            shots[2 + (b"solved" in said) :] = [
                ("solved" if b"solved" in said else "wrong", _brightest(board))
            ]
            if b"solved" in said:
                break
            said.clear()
            board.wait_until_ready()
        board.wait_until_ready()
        board.hold()
        for caption in ("hint", "skip", "leave"):
            board.turn(1)
            shots.append((caption, board.frame))
        return shots


def settings() -> Shots:
    shots: Shots = []
    with Board(seed=1) as board:
        board.hold()
        for captions in (
            ["back"],
            ["level: auto"],
            ["you start", "the computer starts", "take turns"],
            ["board size"],
            ["brightness"],
            ["colours", "colour-blind"],
            ["sound on", "sound off"],
            ["music off", "music on"],
            ["wait for the demo"],
            ["new match"],
            ["the last game"],
        ):
            for caption in captions:
                shots.append((caption, board.frame))
                if len(captions) > 1:
                    board.press()
                    board.wait(200)
            board.turn(1)
        board.turn(1)
        board.press()
        board.turn(3)
        shots.append(("level: medium", board.frame))
        board.press()
        board.turn(2)
        board.press()
        board.turn(-8)
        shots.append(("changing the size", board.frame))
        board.press()
        board.turn(5)
        board.press()
        board.turn(9)
        return [*shots, ("no demo", board.frame)]


def signs() -> Shots:
    shots: Shots = []
    with Board(seed=1) as board:
        board.send("setup")
        for caption in ("set-up 1: layout", "set-up 2: colours", "set-up 3: direction"):
            board.wait(300)
            shots.append((caption, board.frame))
            if "direction" not in caption:
                board.press()
        board.turn(-3)
        board.wait(500)
        shots.append(("set-up 4: the arrows", board.frame))
        board.power_off()
        board.set_button(True)
        board.power_on(wait=False)
        board.press(4000)
        shots.append(("game skipped", board.frame))
        board.cut()
        for _ in range(3):
            board.send("drill hang")
            board.wait(10_000)
        return [*shots, ("keeps failing", board.frame)]


def main() -> int:
    _FOLDER.mkdir(exist_ok=True)
    draw.save_animation(_FOLDER / "game.gif", game())
    sheets: dict[str, Shots] = {}
    for name, take, across in (
        ("states", states, 6),
        ("pause", pause, 5),
        ("after", after_a_game, 8),
        ("games", lambda: _menu_entry(3, ["three", "five", "pop out"], 800), 3),
        ("players", lambda: _menu_entry(4, list(CREATURES), 0), 6),
        ("review", review, 5),
        ("puzzles", puzzles, 7),
        ("settings", settings, 5),
        ("signs", signs, 6),
    ):
        sheets[name] = take()
        draw.save_sheet(_FOLDER / f"{name}.png", sheets[name], across)
    card.save(_FOLDER / "card.png", {name: dict(shots) for name, shots in sheets.items()})
    font.save(ROOT / "connect4" / "web" / "static" / "pixel.ttf")
    return page.save(_FOLDER / "web.png")


if __name__ == "__main__":
    sys.exit(main())
