"""Files, Kaggle agents and programs, each in a process of its own."""

import os
import re
import shlex
import sys
import time

import pytest
from filelock import FileLock

from connect4.analysis import Position
from connect4.arena import guests
from connect4.arena.entrants import BadPlayer, File, Program, entrant
from connect4.arena.files import FileBot
from connect4.arena.matches import BadMove, ask
from connect4.arena.programs import ProgramBot


@pytest.fixture
def remarks():
    return []


@pytest.fixture
def load(bot, monkeypatch, remarks):
    """A file as a bot, in this process."""
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "argv", sys.argv[:])
    monkeypatch.chdir(os.getcwd())

    def load(source, function=None, move_time=None):
        return FileBot(File("", str(bot(source, "entry.py")), function), move_time, remarks.append)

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
        ("import os\ndef play(position): os._exit(0)", 1, "('', 7, 6):\n  its process ended"),
        ("def other(position): return 0", 2, "has no function play"),
        ("def play(position) return 0", 1, "SyntaxError"),
    ],
)
def test_a_faulty_bot_is_told_why(run, bot, source, status, said):
    code, lines, error = run("match", bot(source), "easy", "--jobs", 1)
    assert (code, lines) == (status, []) and said in error and "bot.py" in error
    assert "arena" not in error


def test_a_bot_that_overruns_loses_that_game_and_is_ended(run, bot, tmp_path, monkeypatch):
    monkeypatch.setattr(guests, "_START_S", 0)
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
    load("def agent(obs, config):\n global given\n given = obs, config")(Position("112", 5, 4))
    obs, config = sys.modules["entry"].given
    assert obs.board == obs["board"] == [0] * 10 + [2, 0, 0, 0, 0, 1, 1, 0, 0, 0]
    assert (obs.mark, obs["step"], obs.remainingOverageTime) == (2, 3, 60)
    assert (config.columns, config["rows"], config.inarow, config.actTimeout) == (5, 4, 4, 2)
    assert not hasattr(obs, "other")


def test_a_kaggle_agent_draws_on_overage_time_that_is_full_again_in_each_game(load, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: now.append(now.pop() + seconds))
    source = """
        import time

        time.sleep(3)

        def agent(obs, config):
            time.sleep(config.actTimeout + 2 - 3 * obs.step)
            return round(obs.remainingOverageTime)
    """
    agent = load(source, move_time=5)
    assert [agent(Position(moves)) for moves in ("", "1", "", "")] == [60, 55, 55, 53]
    agent.begin_game()
    assert agent.overage_s == 60


def test_a_slow_first_move_forfeits_nothing(play, bot):
    agent = """
        import time

        def agent(obs, config):
            time.sleep(0.3 * (obs.step < 4))
            return 0
    """
    warming = """
        import time

        naps = [0.7]

        def play(position):
            time.sleep(naps.pop() if naps else 0)
            return 1
    """
    (found,) = play(bot(agent), bot(warming, "other.py"), "--move-time", 0.25, games=1)
    assert found["games"] == ["1212121"]


def test_an_agent_forfeits_once_its_overage_is_spent(run, bot):
    source = """
        import time
        from connect4.arena import kaggle

        kaggle._OVERAGE_S = 0.5

        def agent(obs, config):
            time.sleep(0.4)
            return 0
    """
    _, _, error = run("match", bot(source), "easy", "--games", 1, "--move-time", 0.1)
    assert re.search(r"took over 0\.\d+ s in Position\('(1\d)?'", error)


@pytest.mark.parametrize(("move_time", "most_ms"), [(None, 10_000), (1, 900), (0.1, 50)])
def test_the_time_left_ends_before_the_move_is_due(move_time, most_ms, monkeypatch):
    position, seen = Position(), []
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    ask(lambda given: seen.append(given.after(0).time_left_ms) or 0, position, move_time)
    assert seen == [most_ms]


def test_a_file_is_told_the_matchs_time(play, bot):
    source = "def play(position): return position.playable[-(15_000 < position.time_left_ms < 2e4)]"
    assert play(bot(source), "easy", "--move-time", 20, games=1)[0]["games"][0][0] == "7"


@pytest.mark.parametrize("answer", ["numpy.int64(3)", "3.0", "True", "'3'", "[3]"])
def test_an_answer_that_kaggle_calls_invalid_is_refused(load, answer):
    with pytest.raises(BadMove, match="Kaggle calls all but a plain int invalid"):
        load(f"import numpy\ndef agent(obs, config): return {answer}")(Position())


def test_what_would_surprise_on_kaggle_is_pointed_out(load, remarks):
    assert load("def agent(obs, config): print(__file__)")(Position()) == 0
    assert remarks == [
        "it uses __file__, which Kaggle does not define",
        "it returned None, which Kaggle takes for column 0",
    ]


@pytest.mark.parametrize(
    ("source", "function"),
    [
        ("def agent(obs): return obs.mark", None),
        ("def play(board, column, mark): pass\ndef agent(o, c): return o.mark", None),
        ("def drop(a, b): pass\ndef my_agent(observation, c): return observation.mark", None),
        ("def agent(obs, config): pass\ndef better(obs, config): return obs.mark", None),
        ("def agent(board, mark): pass\ndef last(o, c): return o.mark", None),
        ("def play(board, col=0, mark=1): pass\ndef last(o, c): return o.mark", None),
        ("def play(board): pass\ndef pick(state, config): return state.mark", None),
        ("def play(obs, config=None): return obs.mark", None),
        ("def my_agent(obs): return obs.mark", None),
        ("def my_agent(obs): return obs.mark\ndef last(o, c): pass", "my_agent"),
        ("class A:\n def __call__(self, o, c): return o.mark\nplayer = A()", None),
        ("def play(p, depth=3): return score(p, 1)\ndef score(p, d): return p.turn", None),
        ("def play(p): return p.turn\ndef unused(board, mark): pass", None),
        ("def play(p, depth=2): return p.playable[2]\ndef unused(p): pass", None),
        ("def play(p): return p.after(2).moves[-1]\ndef test_agent(): pass", None),
        ("def play(p): return agent(p, 0)\ndef agent(obs, config): return obs.turn", None),
        ("def first(o, c): return o.mark\ndef agent(o, c): pass", "first"),
        ("def play(position): return position.turn\ndef agent(o, c): pass", None),
        ("\ufeffdef play(position, depth=3):\r\n\treturn position.turn  # é", None),
    ],
)
def test_the_function_that_plays_is_found(load, source, function):
    assert load(source, function)(Position("4")) == 2


def test_a_last_callable_that_would_fail_on_kaggle_is_named(load):
    with pytest.raises(BadPlayer, match="Kaggle would take its last callable, score, which is no"):
        load("def agent(obs, config): return 0\ndef score(board, mark, depth): return 0")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def agent(o, c): pass\ndef better(o, c): agent(o, c)", ["better plays, and not agent,"]),
        ("def play(position): pass\ndef agent(o, c): pass", ["play plays, and not agent"]),
        ("from os.path import join\ndef drop(a, b): pass\ndef agent(o, c): drop(o, c)", []),
    ],
)
def test_a_choice_between_functions_is_said(load, remarks, source, said):
    load(source)
    assert len(remarks) == len(said) and all(map(str.startswith, remarks, said))


def test_a_file_and_a_program_find_the_files_beside_them(play, bot, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    bot("1", "ann/weights.txt")
    bot("3", "bo/weights.txt")
    bot("def agent(obs, config): return int(open('weights.txt').read())", "ann/bot.py")
    program = bot(f"#!{sys.executable} -S\nprint(open('weights.txt').read())", "bo/bot")
    program.chmod(0o755)
    other = "bo/bot" if os.name != "nt" else bot("def play(position): return 2", "bo/bot.py")
    assert play("ann/bot.py", other)[0]["games"] == ["2323232", "3232323"]


def test_a_bots_name_output_and_error_reach_the_terminal_as_text(run, bot):
    source = r"""
        def play(position):
            print("\x1b]0;title\x07")
            raise ValueError("\x1b[2J\nhard 100%")
    """
    name = "a\u202e\u2028b.py" if os.name == "nt" else "a\x1b[31m\nb.py"
    code, lines, error = run("match", bot(source, name), "easy", "--table", "--grade", "--games", 1)
    assert code == 0 and all(line.isprintable() for line in [*lines, *error.split("\n")])
    assert ascii(name)[1:-1] in lines[3] and "\\x1b]0;title\\x07" in error
    assert "ValueError: \\x1b[2J\n  hard 100%" in error


def test_a_command_of_several_words_is_spelt_out(run):
    command = shlex.join(python("print(len(input()) // 6 + 1)"))
    _, _, error = run("match", f"{command} 2/bot2", "easy", "--games", 1, "--size", "7x4")
    assert f"runs the program {sys.executable}, and gives it: -S -c " in error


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
