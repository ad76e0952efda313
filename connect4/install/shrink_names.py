"""Gives private names and parameters short names, of which the whole program needs only a few.

A private name becomes the same short name everywhere. Two share one only if they can never meet:
neither as variables of one module, nor as attributes of a class and all that it inherits from.
"""

import ast
import builtins
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from connect4.install import shrink_tree
from connect4.install.shrink_constants import const_name
from connect4.install.shrink_tree import (
    Definition,
    Function,
    Trees,
    bindings,
    name_of,
    refusal,
    walk,
)

_PUBLIC_CLASS = "Games"  # programs may name the parameters of its methods
_FIXED_PARAMETERS = {"self", "r0", "r1", "r2", "r3"}  # the assembler's are registers


def shorten(ours: Trees, others: Trees) -> None:
    """Changes `ours`. Whatever `others` may need stays."""
    for path, tree in ours.items():
        _refuse_what_shows_names(path, tree)
    trees, classes = (ours | others).values(), _Classes(ours, others)
    taken = {name for tree in trees for name in shrink_tree.names(tree)}
    named = {name for tree in trees for name in _named_by_callers(tree)} | classes.public_parameters
    stay = named | classes.with_unknown_bases | set(classes.by_name)
    stay.update(*map(shrink_tree.names, others.values()), *map(_reached_from_afar, ours.values()))
    # The compiler puts a constant in by itself, wherever its name stands.
    constants = {const_name(node) for tree in ours.values() for node in walk(tree)}
    stay |= constants
    beginnings = tuple(text for tree in trees for text in _beginnings_of_names(tree))

    def private(names: Iterable[str]) -> set[str]:
        found = {name for name in names if re.match("_[^_]", name)} - stay
        return {name for name in found if not name.startswith(beginnings)}

    short = _share_out(map(private, [*map(_variables, ours.values()), *classes.attributes]), taken)
    parameters = taken - named - constants - _FIXED_PARAMETERS
    for tree in ours.values():
        _rename(walk(tree), short, attributes_too=True)
        if not shrink_tree.looks_at_its_variables(tree):
            for function in [node for node in walk(tree) if isinstance(node, Function)]:
                _shorten_parameters(function, parameters, taken)


def _refuse_what_shows_names(path: str, tree: ast.Module) -> None:
    for node in walk(tree):
        match node:
            case ast.Call(ast.Name("dir" | "vars"), [ast.Name(name)]) if hasattr(
                builtins, name
            ) and name not in bindings(tree):
                pass
            case ast.Attribute(attr="__dict__") | ast.Call(ast.Name("dir" | "vars")):
                raise refusal(path, node, "this lists the names in an object")
            case ast.Call(ast.Name("type"), [_, _, _]):
                raise refusal(path, node, "this makes a class whose bases cannot be followed")


def _named_by_callers(tree: ast.Module) -> set[str]:
    keywords = {node.arg or "" for node in walk(tree) if isinstance(node, ast.keyword)}
    return keywords | shrink_tree.words(tree)


def _beginnings_of_names(tree: ast.Module) -> Iterator[str]:
    """Such as that of `"_on_" + event`."""
    for node in walk(tree):
        match node:
            case (
                ast.BinOp(left=ast.Constant(str(text)))
                | ast.Attribute(ast.Constant(str(text)), "format")
                | ast.JoinedStr([ast.Constant(str(text)), *_])
            ):
                yield from re.findall(r"^_\w*", text)
    yield from (word for word in shrink_tree.words(tree) if re.fullmatch(r"_[^_]\w*_", word))


def _own_attributes(one: ast.ClassDef) -> Iterator[ast.Attribute]:
    """Those that its methods reach through their own `self`."""
    for method in shrink_tree.in_scope(one):
        if isinstance(method, ast.FunctionDef | ast.AsyncFunctionDef):
            first = [*method.args.posonlyargs, *method.args.args][:1]
            is_static = "staticmethod" in map(name_of, method.decorator_list)
            if first and not is_static and len(bindings(method)[first[0].arg]) == 1:
                for node in walk(method):
                    if isinstance(node, ast.Attribute):
                        if getattr(node.value, "id", "") == first[0].arg:
                            yield node


def _reached_from_afar(tree: ast.Module) -> set[str]:
    """The names that this module uses on objects and modules of which nothing is known."""
    if shrink_tree.looks_at_its_variables(tree):
        return shrink_tree.names(tree)
    nodes = walk(tree)
    own = {node for one in nodes if isinstance(one, ast.ClassDef) for node in _own_attributes(one)}
    found = {node.attr for node in nodes if isinstance(node, ast.Attribute) and node not in own}
    for node in nodes:
        if isinstance(node, ast.alias):
            found |= {node.name, shrink_tree.local_name(node)}
    return found


def _variables(tree: ast.Module) -> set[str]:
    nodes = [node for node in walk(tree) if not isinstance(node, ast.Attribute)]
    methods = {node for one in nodes if isinstance(one, ast.ClassDef) for node in one.body}
    return {name_of(node) for node in nodes if node not in methods}


def _in_class_body(one: ast.ClassDef) -> set[str]:
    """Also what it reads from its module, which an attribute of the same name would hide."""
    found = set[str]()
    for node in shrink_tree.in_scope(one):
        found.add(name_of(node))
        if isinstance(node, Definition):
            heading = (part for part in ast.iter_child_nodes(node) if part not in node.body)
            found.update(*map(shrink_tree.names, heading))
    return found


def _imported_from_outside(tree: ast.Module) -> set[str]:
    found = set[str]()
    for node in walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            for alias in node.names:
                if getattr(node, "module", alias.name).partition(".")[0] != "firmware":
                    found.add(shrink_tree.local_name(alias))
    return found


class _Classes:
    """A base is found by its name alone, so it stands for every class of that name."""

    def __init__(self, ours: Trees, others: Trees) -> None:
        self.by_name = defaultdict[str, list[ast.ClassDef]](list)
        self._aliases = defaultdict[str, set[str]](set)
        self._assigned = set[str]()  # the modules' variables that no `class` or `import` made
        for tree in (ours | others).values():
            self._learn(tree)
        self._bases = dict[ast.ClassDef, set[ast.ClassDef]]()
        self._of_unknown_descent = set[ast.ClassDef]()
        for path, tree in ours.items():
            for node in walk(tree):
                if isinstance(node, ast.ClassDef):
                    self._find_bases(path, tree, node)
        self.attributes = list[set[str]]()  # those of each class's objects
        self.with_unknown_bases = set[str]()  # the attributes of such classes
        self.public_parameters = set[str]()
        for one in self._bases:
            self._gather(one)

    def _learn(self, tree: ast.Module) -> None:
        for node in walk(tree):
            if isinstance(node, ast.ClassDef):
                self.by_name[node.name].append(node)
            elif isinstance(node, ast.alias) and node.asname:
                self._aliases[node.asname].add(node.name)
        for node in shrink_tree.in_scope(tree):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._assigned.add(node.id)

    def _names_for(self, name: str) -> set[str]:
        found = {name}
        while more := {other for one in found for other in self._aliases.get(one, ())} - found:
            found |= more
        return found

    def _called(self, name: str) -> set[ast.ClassDef]:
        return {one for alias in self._names_for(name) for one in self.by_name.get(alias, ())}

    def _find_bases(self, path: str, tree: ast.Module, one: ast.ClassDef) -> None:
        self._bases[one] = set()
        for base in one.bases:
            name, root = name_of(base), ast.unparse(base).partition(".")[0]
            bound = bindings(tree).get(root, ())
            is_fixed = all(isinstance(node, ast.ClassDef | ast.alias) for node in bound)
            if not (name and root.isidentifier() and is_fixed) or (
                self._names_for(name) & self._assigned
            ):
                raise refusal(path, base, f"the base of {one.name} is known only when it runs")
            self._bases[one] |= self._called(name)
            is_known = self._called(name) or hasattr(builtins, name)
            if not is_known or root in _imported_from_outside(tree):
                self._of_unknown_descent.add(one)
        # `Other.method(self)` works on any object.
        for node in walk(one):
            if isinstance(node, ast.Attribute):
                self._bases[one] |= self._called(name_of(node.value))

    def _gather(self, one: ast.ClassDef) -> None:
        line = {one}
        while more := {base for heir in line for base in self._bases.get(heir, ())} - line:
            line |= more
        names = {name_of(node) for member in line for node in _own_attributes(member)}
        names.update(*map(_in_class_body, line))
        self.attributes.append(names)
        if line & self._of_unknown_descent:
            self.with_unknown_bases |= names
        if any(member.name == _PUBLIC_CLASS for member in line):
            for method in (node for member in line for node in member.body):
                if isinstance(method, Function) and not re.match("_[^_]", name_of(method)):
                    self.public_parameters |= set(bindings(method.args))


def _short_names(taken: set[str]) -> Iterator[str]:
    return (name for number in count() if (name := f"_a{number}") not in taken)


def _share_out(groups: Iterable[set[str]], taken: set[str]) -> dict[str, str]:
    """A short name for each name, which no other in any of its groups has."""
    rivals, groups_with = defaultdict[str, set[str]](set), Counter[str]()
    for group in groups:
        groups_with.update(group)
        for name in group:
            rivals[name] |= group
    short = dict[str, str]()
    for name in sorted(rivals, key=lambda name: (-groups_with[name], name)):
        used = {short[rival] for rival in rivals[name] if rival in short}
        short[name] = next(one for one in _short_names(taken) if one not in used)
    return short


def _rename(nodes: Iterable[ast.AST], short: dict[str, str], attributes_too: bool = False) -> None:
    for node in nodes:
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [short.get(name, name) for name in node.names]
        elif name_of(node) in short and (attributes_too or not isinstance(node, ast.Attribute)):
            setattr(node, shrink_tree.name_field(node), short[name_of(node)])


def _shorten_parameters(function: Function, may_go: set[str], taken: set[str]) -> None:
    """Other local variables have no names in compiled code."""
    arguments = function.args
    parameters = [*arguments.posonlyargs, *arguments.args]
    body = [function.body] if isinstance(function, ast.Lambda) else function.body
    nodes = [node for part in body for node in walk(part)]
    fixed = set[str]()
    for node in nodes:
        if isinstance(node, ast.Global):
            fixed.update(node.names)
        elif isinstance(node, ast.alias):
            fixed |= {node.name, shrink_tree.local_name(node)}
        elif isinstance(node, Definition):
            fixed |= shrink_tree.names(node) if isinstance(node, ast.ClassDef) else {node.name}
    variables = {name_of(node) for node in walk(function) if not isinstance(node, ast.Attribute)}
    going = [one.arg for one in parameters if one.arg in may_go and one.arg not in fixed]
    _rename([*parameters, *nodes], dict(zip(going, _short_names(taken | variables), strict=False)))
