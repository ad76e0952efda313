"""What the steps of `shrink` ask of a syntax tree."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from typing import get_args

from connect4.install.errors import InstallError

Trees = dict[str, ast.Module]  # by their path on the board
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

_Binder = Definition | ast.arg | ast.ExceptHandler
_FIELDS: dict[type, str] = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg"}
_FIELDS |= dict.fromkeys((*get_args(Definition), ast.alias, ast.ExceptHandler), "name")


def refusal(path: str, node: ast.stmt | ast.expr, what: str) -> InstallError:
    return InstallError(
        f"{path.lstrip('/')}, line {node.lineno}: {what}, so the file cannot be safely shrunk. "
        "Write it another way, or install the source with EDITABLE=1."
    )


def walk(tree: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, which would take most of an install's time, but without `Load` and `Store`."""
    nodes = [tree]
    for node in nodes:
        for field in _branches(type(node)):
            value = getattr(node, field, None)
            if type(value) is list:
                for item in value:
                    if isinstance(item, ast.AST):
                        nodes.append(item)
            elif isinstance(value, ast.AST):
                nodes.append(value)
    return nodes


@cache
def _branches(kind: type[ast.AST]) -> tuple[str, ...]:
    """The fields that may hold nodes."""
    if kind is ast.Constant:
        return ()
    return tuple(field for field in kind._fields if field not in ("ctx", "id", "attr"))


def name_field(node: ast.AST) -> str:
    """The field that holds this node's name, or nothing."""
    return _FIELDS.get(type(node), "")


def name_of(node: ast.AST) -> str:
    field = name_field(node)
    return (getattr(node, field) or "") if field else ""


def names(tree: ast.AST) -> set[str]:
    nodes = walk(tree)
    return {*map(name_of, nodes), *(local_name(n) for n in nodes if isinstance(n, ast.alias))}


def local_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def bindings(tree: ast.AST) -> dict[str, list[ast.AST]]:
    """Each variable, with all that gives it a value or takes that away, in any scope."""
    found = dict[str, list[ast.AST]]()
    for node in walk(tree):
        if isinstance(node, ast.alias):
            found.setdefault(local_name(node), []).append(node)
        elif isinstance(node, _Binder) or (
            isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
        ):
            found.setdefault(name_of(node), []).append(node)
    return found


def in_scope(scope: ast.AST) -> Iterator[ast.AST]:
    """Its nodes, without what is inside its functions and classes."""
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, Function | ast.ClassDef):
            yield from in_scope(node)


def words(tree: ast.AST) -> set[str]:
    """Those of its texts, which may end up in `getattr` or `**`."""
    values = (node.value for node in walk(tree) if isinstance(node, ast.Constant))
    return set(re.findall(r"\w+", " ".join(text for text in values if isinstance(text, str))))


def looks_at_its_variables(tree: ast.AST) -> bool:
    for node in walk(tree):
        if type(node) is not ast.Call:
            continue
        match node:
            case ast.Call(ast.Name("eval" | "exec"), [_, ast.Name()]):
                pass  # the code is given other variables
            case ast.Call(ast.Name("globals" | "locals" | "eval" | "exec")):
                return True
    return False
