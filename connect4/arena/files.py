"""A Python file as a bot. It changes this process's imports and folder, so each gets a process."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from connect4.arena import functions
from connect4.arena.entrants import File
from connect4.arena.kaggle import Agent
from connect4.notation.position import Position


class FileBot:
    def __init__(
        self, file: File, move_time: float | None, remark: Callable[[str], object]
    ) -> None:
        """`remark` is told what the file's author should know."""
        self._file, self._move_time, self._remark = file, move_time, remark
        self._path = path = Path(file.path).resolve()
        self._code = compile(path.read_bytes(), path, "exec", dont_inherit=True)
        # Under its own name, the workers of a process pool can import it.
        is_free = path.stem not in sys.stdlib_module_names | sys.modules.keys()
        self._module_name = path.stem if is_free else path.stem + "_bot"
        os.chdir(path.parent)  # as if Python ran it there
        sys.path.insert(0, str(path.parent))
        sys.argv = [str(path)]
        self._run_file()

    @property
    def overage_s(self) -> float:
        return self._function.overage_s if isinstance(self._function, Agent) else 0

    def begin_game(self) -> None:
        """Kaggle runs an agent's file afresh for each game, and agents count on that."""
        if isinstance(self._function, Agent) and self._has_played:
            self._run_file()

    def __call__(self, position: Position) -> Any:
        self._has_played = True
        return self._function(position)

    def _run_file(self) -> None:
        module = sys.modules[self._module_name] = ModuleType(self._module_name)
        module.__file__ = path = str(self._path)
        began = time.monotonic()
        exec(self._code, vars(module))
        load_s = time.monotonic() - began
        choice = functions.choose(vars(module), self._code, self._file)
        self.__name__, self._function, self._has_played = choice.name, choice.function, False
        if choice.is_kaggle:
            self._function = Agent(choice.function, path, self._move_time, load_s, self._remark)
        self._explain(choice, vars(module))

    def _explain(self, choice: functions.Choice, names: dict[str, Any]) -> None:
        if not self._file.function and (others := functions.rivals(names, self._code, choice)):
            why = ", since Kaggle takes the last callable" if choice.is_kaggle else ""
            self._remark(f"{choice.name} plays, and not {' or '.join(others)}{why}")
        used = {*self._code.co_names, *functions.names_in_functions(self._code)}
        if choice.is_kaggle and "__file__" in used:
            self._remark("it uses __file__, which Kaggle does not define")
