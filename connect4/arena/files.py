"""A Python file as a bot. It changes this process's imports, so each file gets a process."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from connect4.arena.entrants import BadPlayer, File
from connect4.notation.position import Position

# Kaggle's own.
_ACT_TIMEOUT_S = 2
_OVERAGE_S = 60


class FileBot:
    def __init__(self, file: File, move_time: float | None) -> None:
        self._file, self._move_time = file, move_time
        self._path = path = Path(file.path).resolve()
        self._code = compile(path.read_bytes(), file.path, "exec", dont_inherit=True)
        # Under its own name, the workers of a process pool can import it.
        is_free = path.stem not in sys.stdlib_module_names | sys.modules.keys()
        self._module_name = path.stem if is_free else path.stem + "_bot"
        sys.path.insert(0, str(path.parent))  # as if Python ran it
        sys.argv = [file.path]
        self._run_file()

    def begin_game(self) -> None:
        """Kaggle runs an agent's file afresh for each game, and agents count on that."""
        if self._is_kaggle and self._has_played:
            self._run_file()

    def __call__(self, position: Position) -> Any:
        self._has_played = True
        if self._is_kaggle:
            return self._ask_agent(position)
        return self._function(position)

    def _ask_agent(self, position: Position) -> Any:
        """With the arguments that Kaggle's ConnectX gives."""
        agent, move_time = self._function, self._move_time
        observation = Fields(
            remainingOverageTime=0 if move_time else _OVERAGE_S,
            step=len(position.moves),
            board=[cell for row in position.board for cell in row],
            mark=position.turn,
        )
        configuration = Fields(
            episodeSteps=1000,
            actTimeout=move_time or _ACT_TIMEOUT_S,
            runTimeout=1200,
            columns=position.cols,
            rows=position.rows,
            inarow=4,
            agentTimeout=_OVERAGE_S,
            timeout=move_time or _ACT_TIMEOUT_S,
            __raw_path__=self._file.path,
        )
        wanted = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
        return agent(*(observation, configuration)[:wanted])

    def _run_file(self) -> None:
        module = sys.modules[self._module_name] = ModuleType(self._module_name)
        module.__file__ = str(self._path)
        exec(self._code, vars(module))
        self._function, self._is_kaggle = _find_function(vars(module), self._file)
        self.__name__ = getattr(self._function, "__name__", "the bot")
        self._has_played = False


def _find_function(names: dict[str, Any], file: File) -> tuple[Callable[..., Any], bool]:
    """The function that plays, and whether it is a Kaggle agent."""
    wanted = file.function or "play"
    function = names.get(wanted)
    if callable(function) and _takes(function, 1):
        return function, False
    if file.function:
        agent = function
    elif callable(agent := names.get("agent")):
        return agent, True
    else:  # Kaggle itself takes the last function, whatever its name
        agent = next(filter(callable, reversed(names.values())), None)
    if callable(agent) and _takes(agent, 2) and (file.function or _is_named_as_agent(agent)):
        return agent, True
    raise BadPlayer(
        f"it has no function {wanted}(position) and no agent(obs, config); "
        f"name another as {file.path}:FUNCTION"
    )


def _takes(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # compiled code may not say
        pass
    return True


def _is_named_as_agent(function: Any) -> bool:
    """Whether its first argument is `obs` or `observation`, as a helper's would not be."""
    return inspect.isfunction(function) and function.__code__.co_varnames[0].startswith("obs")


class Fields(dict[str, Any]):
    """A dictionary whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no '{name}', only {', '.join(self)}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value
