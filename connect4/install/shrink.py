"""Rewrites the firmware's source for the compiler, so that its names take less of the heap.

MicroPython keeps each distinct name for good, at about 16 bytes apiece. So in each module:

- private names and parameters become a few short names that all modules share (shrink_names.py);
- a public `const` number is put in wherever it is used (shrink_constants.py);
- `bytes((1, 2))` becomes a literal, and what is there only for types goes.

The program does what it did. Where that is not certain, a name stays as it is, or an InstallError
gives the file and line. Every statement stays on its line, so tracebacks still lead to the source.
"""

import ast
import contextlib

from connect4.install import shrink_constants, shrink_names
from connect4.install.shrink_tree import bindings, name_of, refusal, walk

_PACKAGE = "/firmware/__init__.py"  # is compiled as it is written, with the pack's reader


def shrunk(sources: dict[str, bytes]) -> dict[str, bytes]:
    """`sources` are by their path on the board. Those outside /firmware are read, not changed."""
    trees = {path: ast.parse(data, path) for path, data in sources.items() if path.endswith(".py")}
    ours = {p: tree for p, tree in trees.items() if p.startswith("/firmware/") and p != _PACKAGE}
    others = {path: tree for path, tree in trees.items() if path not in ours}
    for path, tree in ours.items():
        _Simplify(path, tree).visit(tree)
    shrink_constants.put_in(ours, others)
    shrink_names.shorten(ours, others)
    return sources | {path: _on_the_same_lines(tree).encode() for path, tree in ours.items()}


def is_for_types(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"


def _pass(node: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.Pass(), node)


class _Simplify(ast.NodeTransformer):
    def __init__(self, path: str, tree: ast.Module) -> None:
        self._path = path
        self._bound = bindings(tree)

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        if not is_for_types(node):
            return self.generic_visit(node)
        node.body = []
        self.generic_visit(node)
        return node.orelse or _pass(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node:
            case ast.Assign([ast.Name("TYPE_CHECKING")], ast.Constant(False)):
                return _pass(node)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id != "TYPE_CHECKING":
            return node
        if not isinstance(node.ctx, ast.Load):
            raise refusal(self._path, node, "TYPE_CHECKING is set to something other than False")
        return ast.Constant(False)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return _pass(node) if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        """Only the compilers for machine code read annotations."""
        if not any(name_of(one).startswith(("viper", "asm_")) for one in node.decorator_list):
            node.returns = None
            for parameter in walk(node.args):
                if isinstance(parameter, ast.arg):
                    parameter.annotation = None
        return self.generic_visit(node)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.annotation = ast.Name("object", ast.Load())
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("bytes"), [ast.Tuple() as items], []):
                with contextlib.suppress(ValueError, TypeError):
                    if "bytes" not in self._bound:
                        return ast.Constant(bytes(ast.literal_eval(items)))
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """As MicroPython reads an f-string. Newer Pythons write forms that it cannot read."""
        template, values = "", []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                conversion = "!" + chr(part.conversion) if part.conversion > 0 else ""
                template += "{" + conversion + self._format_spec(part) + "}"
                values.append(self.visit(part.value))
            else:
                template += ast.literal_eval(part).replace("{", "{{").replace("}", "}}")
        return ast.Call(ast.Attribute(ast.Constant(template), "format", ast.Load()), values, [])

    def _format_spec(self, field: ast.FormattedValue) -> str:
        match field.format_spec:
            case None | ast.JoinedStr([]):
                return ""
            case ast.JoinedStr([ast.Constant(str(text))]):
                return ":" + text
        raise refusal(self._path, field, "an f-string has a field inside a field")


def _on_the_same_lines(tree: ast.Module) -> str:
    for node in walk(tree):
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
