"""Puts each public `const` number in where it is used, and takes out what then has no use."""

import ast
import contextlib
import copy
import re
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name
from typing import NamedTuple

from connect4.install import shrink_tree
from connect4.install.shrink_tree import Function, Trees, bindings, in_scope, local_name, walk

Meaning = int | str  # of a name: a constant's value, or a module's full name
Variable = tuple[str, str]  # a module and a name in it

_ANY_MODULE = "*"
_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Constant, ast.Name)


class _Import(NamedTuple):
    alias: ast.alias
    here: Variable
    there: Variable
    is_put_in: bool  # it is a constant, and all of its uses here have been replaced


def put_in(ours: Trees, others: Trees) -> None:
    """Changes `ours`. Whatever `others` may need stays."""
    trees = ours | copy.deepcopy(others)
    program, needed, imports = _Program(trees), set[Variable](), list[_Import]()
    for path, tree in trees.items():
        inliner = _Inliner(program, path)
        inliner.visit(tree)
        imports += inliner.imports
        needed |= inliner.needed | {(_ANY_MODULE, word) for word in shrink_tree.words(tree)}
        if shrink_tree.looks_at_its_variables(tree):
            needed |= program.variables(_module_name(path))

    def is_needed(variable: Variable) -> bool:
        return variable in needed or (_ANY_MODULE, variable[1]) in needed

    def stays(one: _Import) -> bool:
        return not one.is_put_in or is_needed(one.here) or program.paths[one.here[0]] in others

    while more := {one.there for one in imports if stays(one)} - needed:
        needed |= more
    unused_imports = {one.alias for one in imports if not stays(one)}
    for path, tree in ours.items():
        module = _module_name(path)
        unused = {name for name in program.constants[module] if not is_needed((module, name))}
        tree.body = [node for node in tree.body if const_name(node) not in unused]
        _drop_imports(tree, unused_imports | _const_imports(tree))


def const_name(node: ast.AST) -> str:
    """The name in `NAME = const(...)`, or nothing."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("const"), [_])):
            return name
    return ""


def _module_name(path: str) -> str:
    return path[1:].removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _source_of(node: ast.ImportFrom, path: str) -> str:
    package = path[1:].rpartition("/")[0].replace("/", ".")
    with contextlib.suppress(ImportError):
        return resolve_name("." * node.level + (node.module or ""), package)
    return ""


def _numbers(tree: ast.Module) -> dict[str, int]:
    found = dict[str, int]()
    for node in tree.body:
        match node:
            case ast.Assign(value=ast.Call(args=[formula])) if const_name(node):
                if all(isinstance(part, _ARITHMETIC) for part in walk(formula)):
                    with contextlib.suppress(NameError, ArithmeticError, TypeError, ValueError):
                        value = eval(ast.unparse(formula), {"__builtins__": {}}, found)
                        if type(value) is int:
                            found[const_name(node)] = value
    return found


def _acts_on_import(tree: ast.Module) -> bool:
    """Whether importing it does more than give it its own variables."""
    bound = bindings(tree)
    for node in in_scope(tree):
        match node:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr() | ast.Raise() | ast.Attribute(ctx=ast.Store()):
                return True
            case ast.Subscript(owner, ctx=ast.Store()):
                if not isinstance(bound.get(getattr(owner, "id", ""), [None])[0], ast.Name):
                    return True
    return False


class _Program:
    """Knows what the names of each module stand for, where that is certain."""

    def __init__(self, trees: Trees) -> None:
        self.paths = {_module_name(path): path for path in trees}
        self.trees = {_module_name(path): tree for path, tree in trees.items()}
        self.bindings = {module: bindings(tree) for module, tree in self.trees.items()}
        self._assigned = {
            node.attr
            for tree in trees.values()
            for node in walk(tree)
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
        }
        self.constants = {module: self._constants(module) for module in self.trees}
        self._exports = dict[str, dict[str, Meaning]]()

    def variables(self, module: str) -> set[Variable]:
        return {(module, name) for name in self.bindings.get(module, ())}

    def member(self, module: str, name: str) -> Meaning | None:
        if module not in self._exports and module in self.trees:
            self._exports[module] = {}  # for modules that import each other
            self._exports[module] = self.meanings(module, self.trees[module])
        found = self._exports.get(module, {}).get(name)
        is_submodule = f"{module}.{name}" in self.trees and name not in self.bindings.get(
            module, ()
        )
        return f"{module}.{name}" if is_submodule else found

    def meanings(self, module: str, scope: ast.AST) -> dict[str, Meaning]:
        """Of a scope's own names. One that means two things in its module is left out."""
        if "*" in self.bindings[module]:
            return {}
        found = dict[str, Meaning](self.constants[module] if scope is self.trees[module] else {})
        for alias, meaning in self._imports(module, in_scope(scope)):
            name = local_name(alias)
            may_change = isinstance(meaning, int) and name in self._assigned
            if not may_change and self._is_its_only_meaning(module, name, meaning):
                found[name] = meaning
        return found

    def _is_its_only_meaning(self, module: str, name: str, meaning: Meaning) -> bool:
        bound = self.bindings[module][name]
        if len(bound) == 1:
            return True
        imports = self._imports(module, walk(self.trees[module]))
        return set(bound) <= {alias for alias, other in imports if other == meaning}

    def _constants(self, module: str) -> dict[str, int]:
        return {
            name: value
            for name, value in _numbers(self.trees[module]).items()
            if re.match("[A-Z]", name)
            and len(self.bindings[module][name]) == 1
            and name not in self._assigned
            and "*" not in self.bindings[module]
        }

    def _imports(
        self, module: str, nodes: Iterable[ast.AST]
    ) -> Iterator[tuple[ast.alias, Meaning]]:
        for node in nodes:
            if isinstance(node, ast.Import):
                yield from (
                    (one, one.name if one.asname else local_name(one)) for one in node.names
                )
            elif isinstance(node, ast.ImportFrom):
                source = _source_of(node, self.paths[module])
                for alias in node.names:
                    if (meaning := self.member(source, alias.name)) is not None:
                        yield alias, meaning


class _Inliner(ast.NodeTransformer):
    def __init__(self, program: _Program, path: str) -> None:
        self.imports = list[_Import]()
        self.needed = set[Variable]()  # what this module may still look up as an attribute
        self._program = program
        self._path = path
        self._known = dict[str, Meaning]()
        self._in_class_body = False

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Name | ast.Attribute):
            return self._replace(node)
        if isinstance(node, ast.ImportFrom):
            self._note(node)
        if not isinstance(node, ast.Module | ast.ClassDef | Function):
            return self.generic_visit(node)
        outer = self._known, self._in_class_body
        self._in_class_body = isinstance(node, ast.ClassDef)
        if not self._in_class_body:  # what a class imports is an attribute
            self._known = self._known | self._program.meanings(_module_name(self._path), node)
        self.generic_visit(node)
        self._known, self._in_class_body = outer
        return node

    def _note(self, node: ast.ImportFrom) -> None:
        source = _source_of(node, self._path)
        for alias in node.names:
            if alias.name == "*":
                self.needed |= self._program.variables(source)
            is_put_in = (
                isinstance(self._known.get(local_name(alias)), int)
                and not self._in_class_body
                and not _acts_on_import(self._program.trees[source])
            )
            here = _module_name(self._path), local_name(alias)
            self.imports.append(_Import(alias, here, (source, alias.name), is_put_in))

    def _meaning(self, node: ast.expr) -> Meaning | None:
        if isinstance(node, ast.Attribute) and isinstance(owner := self._meaning(node.value), str):
            return self._program.member(owner, node.attr)
        return self._known.get(node.id) if isinstance(node, ast.Name) else None

    def _replace(self, node: ast.Name | ast.Attribute) -> ast.AST:
        meaning = self._meaning(node) if isinstance(node.ctx, ast.Load) else None
        if isinstance(meaning, int):
            number = ast.Constant(abs(meaning))
            return ast.UnaryOp(ast.USub(), number) if meaning < 0 else number
        if meaning:  # a module that is handed on, perhaps to `getattr` with a name that is built
            self.needed |= {(meaning, name) for name in self._program.constants.get(meaning, ())}
        elif isinstance(node, ast.Attribute):
            if isinstance(owner := self._meaning(node.value), str):
                self.needed.add((owner, node.attr))
            else:
                self.needed.add((_ANY_MODULE, node.attr))
                self.generic_visit(node)
        return node


def _const_imports(tree: ast.Module) -> set[ast.alias]:
    """The compiler knows `NAME = const(...)` without an import."""
    nodes = walk(tree)
    uses = sum(isinstance(node, ast.Name) and node.id == "const" for node in nodes)
    if uses > sum(bool(const_name(node)) for node in nodes):
        return set()
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    aliases = (alias for node in imports if node.module == "micropython" for alias in node.names)
    return {alias for alias in aliases if local_name(alias) == "const"}


def _drop_imports(tree: ast.Module, unused: set[ast.alias]) -> None:
    class Dropper(ast.NodeTransformer):
        def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
            node.names = [alias for alias in node.names if alias not in unused]
            return node if node.names else ast.copy_location(ast.Pass(), node)

    Dropper().visit(tree)
