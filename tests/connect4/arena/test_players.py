"""Files, Kaggle agents and programs, each in a process of its own."""

import os
import shlex
import sys

import pytest
from filelock import FileLock

from connect4.analysis import Position
from connect4.arena import guests
from connect4.arena.entrants import BadPlayer, File, Program, entrant
from connect4.arena.files import FileBot
from connect4.arena.matches import BadMove
from connect4.arena.programs import ProgramBot


@pytest.fixture
def load(bot, monkeypatch):
    """A file as a bot, in this process."""
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "argv", sys.argv[:])

    def load(source, function=None, move_time=None):
        return FileBot(File("", str(bot(source, "entry.py")), function), move_time)

    yield load
    for name in ("entry", "entry_bot"):
        sys.modules.pop(name, None)


def python(code):
    return [sys.executable, "-S", "-c", code]


def test_two_files_each_import_their_own_helper(play, bot):
    source = "import strategy\ndef play(position): return strategy.COLUMN"
    bot("COLUMN = 0", "new/strategy.py")
    bot("COLUMN = 1", "old/strategy.py")
    (found,) = play(bot(source, "new/bot.py"), bot(source, "old/bot.py"))
    assert found["games"] == ["1212121", "2121212"]


def test_a_bot_may_print_keep_a_process_pool_and_save_at_its_end(play, bot, tmp_path):
    source = """
        import atexit, pathlib
        from concurrent.futures import ProcessPoolExecutor

        pool = ProcessPoolExecutor(1)
        atexit.register(pathlib.Path(__file__).with_name("learnt").touch)

        def last(position):
            return position.playable[-1]

        def play(position):
            print("thinking")
            return pool.submit(last, position).result()
    """
    (found,) = play(bot(source), "easy", games=1)
    assert found["games"][0][0] == "7" and (tmp_path / "learnt").exists()


@pytest.mark.parametrize(
    ("source", "status", "said"),
    [
        ("def play(position): return 7", 2, "play returned 7 for Position('', 7, 6)"),
        ("def play(position): return 1 / 0", 1, "play was given Position('', 7, 6)"),
        ("import sys\ndef play(position): sys.exit()", 1, "play was given Position('', 7, 6)"),
        ("import os\ndef play(position): os._exit(0)", 1, "('', 7, 6):\nits process ended"),
        ("def other(position): return 0", 2, "has no function play"),
        ("def play(position) return 0", 1, "SyntaxError"),
    ],
)
def test_a_faulty_bot_is_told_why(run, bot, source, status, said):
    code, lines, error = run("match", bot(source), "easy", "--jobs", 1)
    assert (code, lines) == (status, []) and said in error and "bot.py" in error
    assert "arena" not in error


def test_a_bot_that_overruns_loses_that_game_and_is_ended(run, bot, tmp_path):
    source = """
        import filelock

        def play(position):
            if not position.moves:
                with filelock.FileLock(__file__ + ".lock"):
                    while True:
                        pass
            return 0
    """
    other = bot("def play(position): return 1", "other.py")
    arguments = "--games", 2, "--jobs", 1, "--move-time", 1
    code, lines, error = run("match", bot(source), other, *arguments)
    assert code == 0 and "took over 1 s in Position('', 7, 6)" in error
    assert lines[1].endswith("forfeited  won by forfeit")
    assert lines[2].split()[1:] == "2 0 0 2 0% 0% to 66% 1 0".split()
    FileLock(tmp_path / "bot.py.lock").acquire(timeout=5)


def test_a_file_that_never_loads_forfeits_every_game(play, bot, monkeypatch):
    monkeypatch.setattr(guests, "_LOAD_S", 0)
    (found,) = play("easy", bot("while True: pass"), "--move-time", 0.05, games=3)
    assert (found["wins"], found["forfeits"]) == (3, [0, 1, 2])


def test_a_kaggle_agent_gets_both_arguments_by_attribute_and_by_key(load):
    agent = load("def agent(obs, config): return obs, config")
    obs, config = agent(Position("112", 5, 4))
    assert obs.board == obs["board"] == [0] * 10 + [2, 0, 0, 0, 0, 1, 1, 0, 0, 0]
    assert (obs.mark, obs["step"], obs.remainingOverageTime) == (2, 3, 60)
    assert (config.columns, config["rows"], config.inarow, config.actTimeout) == (5, 4, 4, 2)
    assert not hasattr(obs, "other")


def test_a_kaggle_agent_is_told_the_move_time(load):
    source = "def agent(obs, config): return config.actTimeout + obs.remainingOverageTime"
    assert load(source, move_time=0.5)(Position()) == 0.5


@pytest.mark.parametrize(
    ("source", "function"),
    [
        ("def agent(obs): return obs.mark", None),
        ("def play(board, column, mark): pass\ndef agent(o, c): return o.mark", None),
        ("def drop(a, b): pass\ndef my_agent(observation, c): return observation.mark", None),
        ("def first(o, c): return o.mark\ndef agent(o, c): pass", "first"),
        ("def play(position): return position.turn\ndef agent(o, c): pass", None),
        ("\ufeffdef play(position, depth=3):\r\n\treturn position.turn  # é", None),
    ],
)
def test_the_function_that_plays_is_found(load, source, function):
    assert load(source, function)(Position("4")) == 2


def test_a_helper_is_not_taken_for_an_agent(load):
    with pytest.raises(BadPlayer, match="no function play"):
        load("def score(board, mark): return 0")


def test_a_kaggle_agent_starts_each_game_afresh(play, bot):
    source = """
        columns = iter([3] * 4)

        def agent(obs, config):
            return next(columns)
    """
    (found,) = play(bot(source), bot("def play(position): return 0", "other.py"))
    assert found["games"] == ["4141414", "1414141"]


def test_think_is_a_player(play):
    think = shlex.join([sys.executable, "-m", "host_sim", "think", "--level", "hard"])
    assert play(think, "beginner")[0]["wins"] == 2


@pytest.mark.parametrize(
    "code",
    [
        "import sys\nfor line in sys.stdin: print(len(line), 'a remark\\r\\n')",
        "print(len(input()) + 1)",
    ],
    ids=["stays", "answers once"],
)
def test_a_program_counts_columns_from_one(code):
    program = ProgramBot(Program("", python(code)))
    assert [program(Position(moves)) for moves in ("", "44", "444")] == [0, 2, 3]
    program.close()


@pytest.mark.parametrize(
    ("code", "kind", "said"),
    [
        ("print(0)", BadMove, "answered '0' to '44'; the playable columns, counted from 1"),
        ("print('Welcome!')", BadMove, "answered 'Welcome!'"),
        ("raise SystemExit(3)", ChildProcessError, "status 3 and no answer"),
    ],
)
def test_a_faulty_program_is_told_why(code, kind, said):
    program = ProgramBot(Program("", python(code)))
    with pytest.raises(kind, match=said):
        program(Position("44"))
    program.close()


def test_a_name_is_read_as_a_file_before_a_command(bot):
    spaced = bot("", "my bot.py")
    spaced.chmod(0o755)
    assert entrant(f"{spaced}:go") == (f"{spaced}:go", str(spaced), "go")
    assert isinstance(entrant(str(spaced)), File)
    assert entrant(sys.executable).command == [os.path.abspath(sys.executable)]
    with pytest.raises(BadPlayer, match="there is no program 'nowhere'"):
        entrant("nowhere --depth 3")
    with pytest.raises(BadPlayer, match="neither a file nor a level"):
        entrant("Ann's bot.py")
