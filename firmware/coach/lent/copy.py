"""`copy` and `deepcopy`, for lists, tuples, dicts, sets, buffers and objects of plain classes."""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def copy(value: "Any") -> "Any":
    if isinstance(value, (list, dict, set)):
        return value.copy()
    if isinstance(value, (bytearray, array)):
        return value[:]
    if not _has_fields(value):
        return value
    twin = object.__new__(type(value))
    for name, field in value.__dict__.items():
        setattr(twin, name, field)
    return twin


def deepcopy(value: "Any", memo: "dict[int, Any] | None" = None) -> "Any":
    memo = {} if memo is None else memo
    if id(value) in memo:
        return memo[id(value)]
    if hasattr(value, "__deepcopy__"):
        return value.__deepcopy__(memo)
    if type(value) is tuple:
        return tuple([deepcopy(item, memo) for item in value])
    twin = memo[id(value)] = copy(value)
    if isinstance(value, list):
        for at in range(len(value)):
            if type(value[at]) is not int:  # a board's cells are spared the call
                twin[at] = deepcopy(value[at], memo)
    elif isinstance(value, dict):
        for key in value:
            twin[key] = deepcopy(value[key], memo)
    elif _has_fields(value):
        for name, field in value.__dict__.items():
            setattr(twin, name, deepcopy(field, memo))
    return twin


def _has_fields(value: object) -> bool:
    return hasattr(value, "__dict__") and not callable(value)
