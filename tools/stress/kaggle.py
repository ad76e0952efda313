"""Whether agents play the same games in `connect4 match` as in the real kaggle-environments,
and whether both choose the same function, refuse the same answers and grant the same time.

That package is large, so it gets an environment of its own:

    python3 -m venv ../kaggle
    ../kaggle/bin/pip install --no-deps kaggle-environments
    ../kaggle/bin/pip install jsonschema numpy requests
    ../kaggle/bin/python -m tools.stress.kaggle
"""

import argparse
import importlib
import itertools
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from host_sim.paths import ROOT

_SIZES = ((7, 6), (5, 4), (6, 6))
_ITS_OWN = "from kaggle_environments.envs.connectx.connectx import {}_agent as agent"

# Any difference in what an agent is given, or in what it remembers, changes its moves.
_AGENTS = {
    "by_key": """
import json, random

def agent(obs, config):
    given = {**obs, **config, "__raw_path__": config["__raw_path__"][-9:]}
    chance = random.Random(json.dumps(given, sort_keys=True) + str(random.random()))
    return chance.choice([c for c in range(config["columns"]) if not obs["board"][c]])
""",
    "by_attribute": """
import random

def play(board, column, mark, config):
    board[column] = mark

def agent(obs, config):
    free = [c for c in range(config.columns) if not obs.board[c]]
    given = obs.board, obs.mark, obs.step, config.rows, config.inarow, config.actTimeout
    column = random.Random(f"{given} {random.random()}").choice(free)
    play(obs.board, column, obs.mark, config)  # it spoils its copy
    config.rows = 0
    return column
""",
    "with_state": """
calls = []

def my_agent(observation, configuration):
    calls.append(sum(observation.board))
    free = [c for c in range(configuration.columns) if not observation.board[c]]
    return free[sum(calls) % len(free)]
""",
    "one_argument": """
def agent(obs):
    return obs.board.index(0)
""",
    "its_random": _ITS_OWN.format("random"),
    "its_negamax": _ITS_OWN.format("negamax"),
}
_PAIRS = (
    ("by_key", "by_attribute"),
    ("with_state", "by_key"),
    ("one_argument", "its_random"),
    ("its_negamax", "by_attribute"),
)

# Each plays one game, with a second for a move. It may forfeit.
_EDGES = {
    "a later agent": "def agent(o, c): return 1\ndef better(o, c): return 2",
    "defined again": "def a(o, c): return 1\ndef b(o, c): return 2\ndef a(o, c): return 3",
    "a helper agent": "def agent(board, mark): return 1\ndef last(o, c): return 2",
    "a helper play": "def play(board, col=0, mark=1): return 1\ndef last(o, c): return 2",
    "other arguments": "def pick(state, config): return state.mark",
    "one argument": "def my_agent(obs): return obs.mark",
    "no argument": "def agent(o, c): return 1\ndef main(): return 2",
    "a default": "def agent(obs, config, column=4): return column",
    "star arguments": "def agent(*given): return 1 + len(given)",
    "an object": "class A:\n def __call__(self, o, c): return 3\nplayer = A()",
    "a helper last": "def agent(o, c): return 1\ndef score(a, b, c): return 2",
    "an import last": "def agent(o, c): return 1\nfrom random import choice",
    "a main block": "def agent(o, c): return 1\nif __name__ == '__main__':\n def b(o, c): return 2",
    **{
        f"returns {answer}": f"import numpy\ndef agent(o, c): return {answer}"
        for answer in ("numpy.int64(1)", "True", "None", "1.5", "'1'", "[1]", "-1", "7")
    },
    "overage": """
import time
time.sleep(1)

def agent(obs, config):
    time.sleep(2.2 if obs.step == 0 else 0)
    return round(60 - obs.remainingOverageTime)
""",
}
_LAST_COLUMN = "def agent(obs, config): return 6"


def _theirs(kaggle: Any, files: list[str], size: tuple[int, int], games: int) -> dict[str, Any]:
    random.seed(1)
    played, rewards = [], []
    for number in range(games):
        game = kaggle.make("connectx", {"columns": size[0], "rows": size[1]}, debug=True)
        steps = game.run(files[::-1] if number % 2 else files)[1:]
        played.append("".join(str(step[at % 2].action + 1) for at, step in enumerate(steps)))
        rewards.append(steps[-1][number % 2].reward)
    return {"games": played, "wins": rewards.count(1), "losses": rewards.count(-1)}


def _ours(files: list[str], size: tuple[int, int], games: int) -> dict[str, Any]:
    options = [f"--games={games}", "--size={}x{}".format(*size), "--seed=1", "--json"]
    return _match(files, options)[0]


def _match(files: list[str], options: list[str]) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "host_sim", "match", *files, *options]
    done = subprocess.run(command, cwd=ROOT, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return list(map(json.loads, done.stdout.splitlines()))


def compare(kaggle: Any, folder: Path, games: int) -> Iterator[tuple[str, bool]]:
    for name, source in _AGENTS.items():
        (folder / f"{name}.py").write_text(source, "utf-8")
    for size in _SIZES:
        for pair in _PAIRS:
            files = [str(folder / f"{name}.py") for name in pair]
            count = max(2, games // 10) if "its_negamax" in pair else games
            theirs, ours = _theirs(kaggle, files, size, count), _ours(files, size, count)
            same = sum(map(str.__eq__, theirs["games"], ours["games"]))
            text = f"{' against '.join(pair)} on {size[0]}x{size[1]}: {same} of {count} games alike"
            yield f"{text}, {len(set(ours['games']))} different", theirs.items() <= ours.items()


def compare_edges(kaggle: Any, folder: Path) -> Iterator[tuple[str, bool]]:
    paths = folder / "edge.py", folder / "last_column.py"
    paths[1].write_text(_LAST_COLUMN, "utf-8")
    files = list(map(str, paths))
    for name, source in _EDGES.items():
        paths[0].write_text(source, "utf-8")
        steps = kaggle.make("connectx", {"actTimeout": 1}).run(files)[1:]
        movers = [step[at % 2] for at, step in enumerate(steps)]
        theirs = "".join(str(each.action + 1) for each in movers if each.reward is not None)
        options = ["--games=1", "--move-time=1", "--table", "--json"]
        (ours,) = _match(files, options)[0]["games"]
        yield f"{name}: {theirs or 'forfeit'} there, {ours or 'forfeit'} here", theirs == ours


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.stress.kaggle", description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="for each pair and size")
    games = parser.parse_args(argv).games
    try:
        kaggle = importlib.import_module("kaggle_environments")
    except ImportError as error:
        parser.error(f"{error}; see the top of {__file__}")
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        checks = compare_edges(kaggle, Path(folder)), compare(kaggle, Path(folder), games)
        for text, passed in itertools.chain(*checks):
            print(f"{'ok    ' if passed else 'FAILED'} {text}", flush=True)
            failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
