"""Rewrites the firmware's source for the compiler, so that its names take less of the heap.

MicroPython keeps each distinct name for good, at about 16 bytes apiece. So in each module:

- a private name that no other module can mean, or a parameter that no caller names, becomes one
  of a few short names that all modules share;
- a public `const` number is put in wherever it is used, and `bytes((1, 2))` becomes a literal;
- the blocks for types go.

Every statement stays on its line, so tracebacks still lead to the source.
"""

import ast
import builtins
import contextlib
import re
from collections import Counter
from collections.abc import Iterator

_PUBLIC_API = "/firmware/game/games.py"  # programs may name its parameters
_FIELDS = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg", ast.ExceptHandler: "name"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def shrunk(sources: dict[str, bytes]) -> dict[str, bytes]:
    """`sources` are by their path on the board. Those outside /firmware are read, not changed."""
    trees = {path: ast.parse(data, path) for path, data in sources.items() if path.endswith(".py")}
    ours = {path: tree for path, tree in trees.items() if path.startswith("/firmware/")}
    constants = {_module_name(path): _constants(tree) for path, tree in ours.items()}
    for path, tree in ours.items():
        _Simplify(constants, _module_name(path)).visit(tree)
    modules_with = Counter(name for tree in trees.values() for name in set(_names(tree)))
    named = {name for tree in trees.values() for name in _named_from_afar(tree)}
    open_names = {name for tree in trees.values() for name in _maybe_shared(tree)}
    shared = {name for name in open_names if modules_with[name] > 1}
    for path, tree in ours.items():
        private = {name for name in _defined(tree) if re.match("_[^_]", name)} - shared
        parameters = set() if path == _PUBLIC_API else _only_parameters(tree)
        _rename(tree, private - named, parameters - named)
    return sources | {path: _on_the_same_lines(tree).encode() for path, tree in ours.items()}


def is_for_types(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"


def _module_name(path: str) -> str:
    return path[1:].removesuffix(".py").replace("/", ".")


def _constants(tree: ast.Module) -> dict[str, int]:
    lines = (ast.unparse(node) for node in tree.body if isinstance(node, ast.Assign))
    found = (re.fullmatch(r"([A-Z]\w*) = const\((\d+)\)", line) for line in lines)
    return {match[1]: int(match[2]) for match in found if match}


class _Simplify(ast.NodeTransformer):
    def __init__(self, constants: dict[str, dict[str, int]], module: str) -> None:
        self._constants = constants
        self._known = dict(constants[module])  # by the words that stand for each here

    def visit_If(self, node: ast.If) -> ast.AST | None:
        return None if is_for_types(node) else self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        name = getattr(node.targets[0], "id", "")
        return None if name == "TYPE_CHECKING" or name in self._known else self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        is_docstring = isinstance(node.value, ast.Constant)
        return ast.copy_location(ast.Pass(), node) if is_docstring else self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        theirs = self._constants.get(node.module or "", {})
        for alias in node.names:
            here = alias.asname or alias.name
            if alias.name in theirs:
                self._known[here] = theirs[alias.name]
            for name, value in self._constants.get(f"{node.module}.{alias.name}", {}).items():
                self._known[f"{here}.{name}"] = value
        # The compiler knows `const` without an import.
        node.names = [one for one in node.names if one.name not in (*theirs, "const")]
        return node if node.names else None

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        owner = getattr(node, "value", None)
        words = node.id if isinstance(node, ast.Name) else f"{getattr(owner, 'id', '')}.{node.attr}"
        return (
            ast.Constant(self._known[words]) if words in self._known else self.generic_visit(node)
        )

    visit_Attribute = visit_Name

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if getattr(node.func, "id", "") == "bytes" and node.args:
            with contextlib.suppress(ValueError):
                if isinstance(numbers := ast.literal_eval(node.args[0]), tuple):
                    return ast.Constant(bytes(numbers))
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """As MicroPython reads an f-string. Newer Pythons write forms that it cannot read."""
        template, values = "", []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                conversion = "!" + chr(part.conversion) if part.conversion > 0 else ""
                spec = ":" + ast.unparse(part.format_spec)[2:-1] if part.format_spec else ""
                template += "{" + conversion + spec + "}"
                values.append(self.visit(part.value))
            else:
                template += ast.literal_eval(part).replace("{", "{{").replace("}", "}}")
        return ast.Call(ast.Attribute(ast.Constant(template), "format", ast.Load()), values, [])


def _name_field(node: ast.AST) -> str | None:
    return "name" if isinstance(node, (*_DEFINITIONS, ast.alias)) else _FIELDS.get(type(node))


def _names(tree: ast.AST) -> Iterator[str]:
    return (getattr(node, field) for node in ast.walk(tree) if (field := _name_field(node)))


def _defined(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, _DEFINITIONS) or isinstance(getattr(node, "ctx", None), ast.Store):
            if field := _name_field(node):
                yield getattr(node, field)


def _named_from_afar(tree: ast.AST) -> Iterator[str]:
    """Keywords, and the words of texts, which may end up in `getattr` or `**`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg:
            yield node.arg
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from re.findall(r"\w+", node.value)


def _inherits(tree: ast.AST) -> bool:
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    return any(not hasattr(builtins, ast.unparse(base)) for one in classes for base in one.bases)


def _maybe_shared(tree: ast.AST) -> Iterator[str]:
    """The names by which this module may mean something of another's."""
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            yield node.name
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") != "self":
            yield node.attr
    if _inherits(tree):
        yield from _names(tree)


def _only_parameters(tree: ast.Module) -> set[str]:
    """The parameters whose names mean nothing in this module outside its functions."""
    others = {*dir(builtins), "self", "r0", "r1", "r2", "r3"}  # the assembler's are registers
    blocks = list[ast.AST](tree.body)
    for node in blocks:
        if isinstance(node, _DEFINITIONS):
            others.add(node.name)
            blocks += node.body if isinstance(node, ast.ClassDef) else []
        else:
            others.update(_names(node))
    for node in ast.walk(tree):
        if isinstance(node, (*_DEFINITIONS, ast.alias)):
            others.add(node.name.partition(".")[0])
    return {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)} - others


def _rename(tree: ast.Module, private: set[str], parameters: set[str]) -> None:
    # A subclass shares its objects with a base of another module, so it takes other names.
    series = "b" if _inherits(tree) else "a"
    short = {name: f"_{series}{n}" for n, name in enumerate(sorted(private))}
    variables = {name: f"v{n}_" for n, name in enumerate(sorted(parameters))} | short
    for node in ast.walk(tree):
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [variables.get(name, name) for name in node.names]
        elif field := _name_field(node):
            table = short if isinstance(node, ast.Attribute) else variables
            setattr(node, field, table.get(getattr(node, field), getattr(node, field)))


def _on_the_same_lines(tree: ast.Module) -> str:
    for node in ast.walk(tree):
        # MicroPython allocates for `a, b = (c, d)`, as `unparse` writes it, but not for `c, d`.
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Tuple):
            if len(node.value.elts) > 1:
                node.value = ast.Name(ast.unparse(node.value)[1:-1])
    lines = [line for line in ast.unparse(tree).split("\n") if line]
    old, new = (
        [node.lineno for node in ast.walk(one) if isinstance(node, ast.stmt)]
        for one in (tree, ast.parse("\n".join(lines)))
    )
    wanted, placed = dict(zip(new, old, strict=True)), list[str]()
    for number, line in enumerate(lines, 1):
        placed += [""] * (wanted.get(number, 0) - len(placed) - 1) + [line]
    return "\n".join(placed) + "\n"
