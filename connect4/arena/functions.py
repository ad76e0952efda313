"""Which function of a file plays: `play(position)`, or else the one that Kaggle would call."""

import inspect
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

from connect4.arena import kaggle
from connect4.arena.entrants import BadPlayer, File

Function = Callable[..., Any]


class Choice(NamedTuple):
    name: str
    function: Function
    is_kaggle: bool


def choose(names: dict[str, Any], code: CodeType, file: File) -> Choice:
    """`names` are those that running `code` has defined, in their order."""
    callables = _callables(names)
    if file.function:
        return _named(file.function, callables)
    last, play = next(reversed(callables), None), callables.get("play")
    if last and play and _takes_a_position(play):
        is_unused = last not in names_in_functions(code)
        if not (is_unused and _is_helper_of(play, callables[last])):
            return Choice("play", play, False)
    if last and _is_agent(callables[last]):
        return Choice(last, callables[last], True)
    fault = "it has no function play(position)"
    if last:
        fault += f", and Kaggle would take its last callable, {last}, which is no agent"
    raise BadPlayer(f"{fault}; name the one that plays as {file.path}:FUNCTION")


def rivals(names: dict[str, Any], code: CodeType, choice: Choice) -> list[str]:
    """The file's other functions that could play, but for those that are plainly helpers."""
    helpers = names_in_functions(code) - {"play"}
    return [
        name
        for name, function in _callables(names).items()
        if function is not choice.function
        and inspect.isfunction(function)
        and function.__globals__ is names
        and (name not in helpers or "agent" in name)
        and _argument(function, 0)
        and (_is_agent(function) or _takes(function, 1))
    ]


def names_in_functions(code: CodeType) -> set[str]:
    """The globals and attributes that the functions and classes in this code use."""
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return {name for each in inner for name in (*each.co_names, *names_in_functions(each))}


def _callables(names: dict[str, Any]) -> dict[str, Function]:
    return {name: each for name, each in names.items() if callable(each) and name[:2] != "__"}


def _named(name: str, callables: dict[str, Function]) -> Choice:
    function = callables.get(name)
    if function and _takes_a_position(function):
        return Choice(name, function, False)
    if function and _is_agent(function):
        return Choice(name, function, True)
    raise BadPlayer(f"it has no function {name}(position) or {name}(obs, config)")


def _is_helper_of(play: Function, last: Function) -> bool:
    """Kaggle's own `play(board, column, mark)` drops a disc, and many agents have one like it."""
    if play is last or _plainly_wants_a_position(play) or not _is_agent(last):
        return False
    return _looks_like_agent(last) or bool(_argument(play, 1) and _argument(last, 0))


def _plainly_wants_a_position(function: Function) -> bool:
    """By its argument's name, or by an attribute that only a `Position` has."""
    if inspect.isfunction(function):
        used = {*function.__code__.co_names, *names_in_functions(function.__code__)}
        if {"playable", "after"} & (used - function.__globals__.keys()):
            return True
    return _argument(function, 0).startswith("pos")


def _takes_a_position(function: Function) -> bool:
    return _takes(function, 1) and not _argument(function, 0).startswith("obs")


def _is_agent(function: Function) -> bool:
    """Whether Kaggle could call it. One that takes only a position is a `play` by another name."""
    if _argument(function, 0).startswith("pos") and _takes(function, 1):
        return False
    return _takes(function, kaggle.argument_count(function))


def _looks_like_agent(function: Function) -> bool:
    return (
        "agent" in getattr(function, "__name__", "")
        or _argument(function, 0).startswith("obs")
        or _argument(function, 1).startswith(("conf", "cfg"))
    )


def _argument(function: Function, place: int) -> str:
    """Its name, or nothing."""
    try:
        return list(inspect.signature(function).parameters)[place]
    except (IndexError, ValueError):
        return ""


def _takes(function: Function, count: int) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # compiled code may not say
        pass
    return True
