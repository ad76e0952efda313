"""The owner's own code, which is a bot, meets a Pico's limits of time, stack and heap.

The firmware's bytecode runs in no time here. If a bot's did too, it would never reach its time
limit or the watchdog's, and an endless loop would hang the simulator.
"""

import ast
import inspect
import tracemalloc
from collections.abc import Callable
from types import CodeType
from typing import Any

from host_sim import paths
from host_sim.runtime import DROP_ANNOTATIONS
from host_sim.shim.clock import Clock
from host_sim.shim.flash import Flash

# Fitted to the emulated Pico; `make bench ARGS=bot` shows the two side by side.
_STEP_US = 40  # a statement, or a turn of a comprehension
_POSITION_US = 300
_CALL_BYTES = 256
_STACK_BASE_BYTES = 420
_STACK_BYTES = 7936
_FREE_BYTES = 60_000
_DESKTOP_BYTES = 4  # for each on a Pico; at the most, so that no bot is stopped that would fit
_STEPS_PER_CHECK = 10

_STEP = "_simulated_step"
_FIRMWARE = str(paths.FIRMWARE)


class OwnersCode:
    def __init__(self, clock: Clock, open_file: Callable[..., Any]) -> None:
        self.paths: set[str] = set()  # on the flash, of what has been compiled
        self._clock = clock
        self._open = open_file
        self._steps = 0
        self._others_bytes = 0

    def built_ins(self) -> dict[str, Any]:
        loading = {"compile": self._compile, "exec": self._exec, "execfile": self._execfile}
        return loading | {"input": self._input, _STEP: self._step}

    def find(self, system: Any, flash: Flash, name: str) -> CodeType | None:
        """A module in the folders of the chip's `sys.path`. A bare folder is an empty package."""
        if name.partition(".")[0] == "firmware":
            return None
        for folder in system.path:
            stem = f"{folder}/{name.replace('.', '/')}"
            for path in (stem + ".py", stem + "/__init__.py"):
                if flash.locate(path).is_file():
                    return self._compile_file(path)
            if flash.locate(stem).is_dir():
                return self._compile("", stem + "/__init__.py", "exec")
        return None

    def wrap(self, name: str, module: Any) -> None:
        """Given each of the firmware's modules, once it has loaded."""
        if name == "firmware.game.position":
            module.Position.after = self._charged(module.Position.after)
        elif name == "firmware.coach.bot":
            module.Bot.start_move = self._traced(module.Bot.start_move)
        elif name == "firmware.system.heap":
            module.free = lambda: _FREE_BYTES - self._own_bytes() // _DESKTOP_BYTES

    def stack_use(self) -> int:
        """As `micropython.stack_use`, from the number of calls that would be on the chip."""
        frame, calls = inspect.currentframe(), 0
        while frame:
            calls += self._is_on_the_chip(frame.f_code.co_filename)
            frame = frame.f_back
        return _STACK_BASE_BYTES + calls * _CALL_BYTES

    def _charged(self, after: Callable[..., Any]) -> Callable[..., Any]:
        def charged_after(position: Any, column: int) -> Any:
            self._clock.spend(_POSITION_US)
            self._check_stack(_CALL_BYTES)
            return after(position, column)

        return charged_after

    def _traced(self, start_move: Callable[..., Any]) -> Callable[..., Any]:
        async def traced_move(*arguments: Any) -> None:
            self._others_bytes = 0
            tracemalloc.start()
            try:
                await start_move(*arguments)
            finally:
                tracemalloc.stop()

        return traced_move

    def _input(self, prompt: object = "") -> None:
        """It waits, as on a Pico where nobody types."""
        while True:
            self._clock.spend(_POSITION_US)

    def _compile(self, source: str | bytes, path: str, mode: str) -> CodeType:
        tree: Any = ast.parse(source, path, mode)
        if path.startswith("/") and not path.startswith("/firmware/"):
            self.paths.add(path)
            tree = ast.fix_missing_locations(_CountSteps().visit(tree))
        return compile(tree, path, mode, DROP_ANNOTATIONS, True)

    def _compile_file(self, path: str) -> CodeType:
        with self._open(path, "rb") as file:
            return self._compile(file.read(), path, "exec")

    def _execfile(self, path: str, names: dict[str, Any]) -> None:
        self._exec(self._compile_file(path), names)

    def _exec(self, code: CodeType | str, names: dict[str, Any] | None = None) -> None:
        caller = inspect.currentframe().f_back  # pyright: ignore[reportOptionalMemberAccess]
        while caller and caller.f_globals is globals():
            caller = caller.f_back
        assert caller
        names = caller.f_globals if names is None else names
        # The firmware's own, so that `import` finds only what a Pico has.
        names.setdefault("__builtins__", caller.f_builtins)
        exec(code, names)

    def _step(self) -> bool:
        self._clock.spend(_STEP_US)
        self._steps += 1
        if self._steps % _STEPS_PER_CHECK == 0:
            self._check_stack(0)
        # The quick count includes other threads, so the slow one has the last word.
        limit = _FREE_BYTES * _DESKTOP_BYTES
        traced = tracemalloc.get_traced_memory()[0]
        if traced > self._others_bytes + limit:
            own = self._own_bytes()
            if own > limit:
                raise MemoryError("memory allocation failed")
            self._others_bytes = traced - own
        return True

    def _check_stack(self, more_bytes: int) -> None:
        if self.stack_use() + more_bytes > _STACK_BYTES:
            raise RuntimeError("maximum recursion depth exceeded")

    def _own_bytes(self) -> int:
        """What the move that is under way has taken."""
        traces = tracemalloc.take_snapshot().traces if tracemalloc.is_tracing() else ()
        return sum(each.size for each in traces if self._is_on_the_chip(each.traceback[0].filename))

    def _is_on_the_chip(self, file: str) -> bool:
        return file in self.paths or file.startswith(_FIRMWARE)


class _CountSteps(ast.NodeTransformer):
    """Puts a call before each statement, and into each comprehension."""

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        step = ast.Call(ast.Name(_STEP, ast.Load()), [], [])
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, step)
        elif isinstance(node, ast.stmt):
            return [ast.copy_location(ast.Expr(step), node), node]
        return node
