"""The owner's own code, which is /bot.py, meets a Pico's limits of time, stack and heap.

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

PATH = "/bot.py"

# Fitted to the emulated Pico; `make bench ARGS=bot` shows the two side by side.
_STEP_US = 40  # a statement, or a turn of a comprehension
_POSITION_US = 2500
_CALL_BYTES = 300
_STACK_BASE_BYTES = 1100
_STACK_BYTES = 7936
# Objects are larger on a desktop, so this stops only a bot that no Pico could hold.
_HEAP_BYTES = 250_000
_STEPS_PER_CHECK = 50

_STEP = "_simulated_step"


class OwnersCode:
    def __init__(self, clock: Clock, open_file: Callable[..., Any]) -> None:
        self._clock = clock
        self._open = open_file
        self._steps = 0
        self._bytes_at_last_check = 0

    def built_ins(self) -> dict[str, Any]:
        loading = {"compile": _compile, "exec": self._exec, "execfile": self._execfile}
        return loading | {"input": self._input}

    def wrap(self, bot_module: Any) -> None:
        """Given the firmware's module that runs the bot."""
        attend, start_move = bot_module.Meanwhile.attend, bot_module.start_move

        def charged_attend(meanwhile: Any, made: int) -> None:
            self._clock.spend(made * _POSITION_US + _STEP_US)
            self._check_heap()
            attend(meanwhile, made)

        def traced_move(*arguments: Any) -> None:
            self._bytes_at_last_check = 0
            tracemalloc.start()
            try:
                start_move(*arguments)
            finally:
                tracemalloc.stop()

        bot_module.Meanwhile.attend, bot_module.start_move = charged_attend, traced_move

    def _input(self, prompt: object = "") -> None:
        """It blocks, as on a Pico where nobody types, until the watchdog ends that."""
        while True:
            self._clock.spend(_POSITION_US)

    def _execfile(self, path: str, names: dict[str, Any]) -> None:
        with self._open(path, "rb") as file:
            self._exec(_compile(file.read(), path, "exec"), names)

    def _exec(self, code: CodeType | str, names: dict[str, Any] | None = None) -> None:
        caller = inspect.currentframe().f_back  # pyright: ignore[reportOptionalMemberAccess]
        while caller and caller.f_globals is globals():
            caller = caller.f_back
        assert caller
        names = caller.f_globals if names is None else names
        # The firmware's own, so that `import` finds only what a Pico has.
        names.setdefault("__builtins__", caller.f_builtins | {_STEP: self._step})
        exec(code, names)

    def _step(self) -> bool:
        self._clock.spend(_STEP_US)
        self._steps += 1
        self._check_heap()
        if self._steps % _STEPS_PER_CHECK == 0 and stack_use() > _STACK_BYTES:
            raise RuntimeError("maximum recursion depth exceeded")
        return True

    def _check_heap(self) -> None:
        """The quick count includes other threads, so a slow one has the last word."""
        traced = tracemalloc.get_traced_memory()[0]
        if traced < self._bytes_at_last_check + _HEAP_BYTES:
            return
        traces = tracemalloc.take_snapshot().traces
        own = sum(trace.size for trace in traces if _is_on_the_chip(trace.traceback[0].filename))
        if own > _HEAP_BYTES:
            raise MemoryError("memory allocation failed")
        self._bytes_at_last_check = traced - own


def stack_use() -> int:
    """As `micropython.stack_use`, from the number of calls that would be on the chip."""
    frame, calls = inspect.currentframe(), 0
    while frame and frame.f_code.co_name != "_guard":  # where a task begins
        calls += _is_on_the_chip(frame.f_code.co_filename)
        frame = frame.f_back
    return _STACK_BASE_BYTES + calls * _CALL_BYTES


_FIRMWARE = str(paths.FIRMWARE)


def _is_on_the_chip(file: str) -> bool:
    return file == PATH or file.startswith(_FIRMWARE)


def _compile(source: str | bytes, path: str, mode: str) -> CodeType:
    tree: Any = ast.parse(source, path, mode)
    if path == PATH:
        tree = ast.fix_missing_locations(_CountSteps().visit(tree))
    return compile(tree, path, mode, DROP_ANNOTATIONS, True)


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
